"""Any of timm's optimizers, and the learning-rate schedule."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from timm.optim import create_optimizer_v2, get_optimizer_info, list_optimizers, param_groups_weight_decay
from torch import nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler, MultiplicativeLR

from bench.errors import UserError, did_you_mean
from bench.methods.settings import OptimizerSettings

FUSED = ("adam", "adamw", "sgd")


def build_optimizer(
    network: nn.Module, settings: OptimizerSettings, steps: int, factors: Mapping[nn.Parameter, float] = {}
) -> tuple[Optimizer, LRScheduler]:
    """The optimizer, and a schedule that only ever multiplies the rate, so that a plateau's cut lasts."""
    names = [str(name) for name in list_optimizers(exclude_filters=["fused*", "bnb*"])]
    usable = [name for name in names if not get_optimizer_info(name).second_order]
    if settings.name not in usable:
        raise UserError(
            f"optimizer.name={settings.name} is not one of timm's first-order optimizers. "
            + did_you_mean(settings.name, usable)
        )
    fused: dict[str, Any] = {"fused": True} if settings.name in FUSED else {}
    factor = partial(rate_factor, steps=steps, settings=settings)
    rate = settings.lr * factor(0)
    groups = [
        {**group, "params": own, "lr": rate * share}
        for group in param_groups_weight_decay(network, settings.weight_decay)
        for share in sorted({1.0, *factors.values()}, reverse=True)
        if (own := [weight for weight in group["params"] if factors.get(weight, 1) == share])
    ]
    optimizer = create_optimizer_v2(groups, settings.name, rate, momentum=settings.momentum, **fused)
    return optimizer, MultiplicativeLR(optimizer, lambda step: factor(step) / factor(step - 1))


def rate_factor(step: int, steps: int, settings: OptimizerSettings) -> float:
    """What multiplies the learning rate: a linear warm-up to 1, then the schedule, all with the decay."""
    warmup_steps = int(settings.warmup * steps)
    if step < warmup_steps:
        factor = (step + 1) / warmup_steps
    elif settings.schedule == "constant":
        factor = 1.0
    else:
        factor = (1 + math.cos(math.pi * (step - warmup_steps) / (steps - warmup_steps))) / 2
    return factor / (1 + settings.decay * step)
