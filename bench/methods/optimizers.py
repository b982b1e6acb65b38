"""Any of timm's optimizers, and the learning-rate schedule."""

import math
from typing import Any

from timm.optim import create_optimizer_v2, get_optimizer_info, list_optimizers
from torch import nn
from torch.optim import Optimizer

from bench.errors import UserError, did_you_mean
from bench.methods.settings import OptimizerSettings

FUSED = ("adam", "adamw", "sgd")


def build_optimizer(network: nn.Module, settings: OptimizerSettings) -> Optimizer:
    names = [str(name) for name in list_optimizers(exclude_filters=["fused*", "bnb*"])]
    usable = [name for name in names if not get_optimizer_info(name).second_order]
    if settings.name not in usable:
        raise UserError(
            f"optimizer.name={settings.name} is not one of timm's first-order optimizers. "
            + did_you_mean(settings.name, usable)
        )
    fused: dict[str, Any] = {"fused": True} if settings.name in FUSED else {}
    return create_optimizer_v2(
        network, settings.name, settings.lr, settings.weight_decay, settings.momentum, **fused
    )


def rate_factor(step: int, steps: int, settings: OptimizerSettings) -> float:
    """What multiplies the learning rate: a linear warm-up to 1, then the schedule."""
    warmup_steps = int(settings.warmup * steps)
    if step < warmup_steps:
        return (step + 1) / warmup_steps
    if settings.schedule == "constant":
        return 1.0
    return (1 + math.cos(math.pi * (step - warmup_steps) / (steps - warmup_steps))) / 2
