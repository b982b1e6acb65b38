"""Build a network from its config, and keep its weights as safetensors."""

from pathlib import Path

import torch
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from bench.errors import UserError
from bench.settings import Component

WEIGHTS_FILE = "weights.safetensors"


def build_network(config: Component, num_classes: int, image_size: int, **overrides: object) -> nn.Module:
    try:
        network = instantiate(
            config.model_dump(), num_classes=num_classes, image_size=image_size, _convert_="all", **overrides
        )
    except InstantiationException as error:
        cause = error.__cause__
        if isinstance(cause, UserError):
            raise cause from None
        raise UserError(
            f"Cannot build {config.target}(num_classes, image_size, …): {cause or error!r}"
        ) from error
    converted: nn.Module = network.to(memory_format=torch.channels_last)
    return converted


def save_network(network: nn.Module, folder: Path) -> None:
    weights = network.state_dict().items()
    save_file(
        {name: value.cpu().clone(memory_format=torch.contiguous_format) for name, value in weights},
        folder / WEIGHTS_FILE,
    )


def load_network(config: Component, num_classes: int, image_size: int, folder: Path) -> nn.Module:
    no_download = {"pretrained": False} if "pretrained" in config.arguments else {}
    network = build_network(config, num_classes, image_size, **no_download)
    try:
        network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    except (OSError, SafetensorError) as error:
        raise UserError(f"Cannot read the weights in {folder}: {error}") from error
    return network
