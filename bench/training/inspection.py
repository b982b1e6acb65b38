"""Look inside a network, for the figures of a run."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

TRACED_WEIGHTS = 24


class WeightWatch:
    """The Frobenius norm of each trained layer, and some of the first one's weights, as training goes."""

    def __init__(self, network: nn.Module) -> None:
        named = network.named_parameters()
        self.layers = {name: weight for name, weight in named if weight.requires_grad and weight.ndim > 1}
        self.norms: list[list[float]] = []
        self.traces: list[list[float]] = []
        self.look()

    @torch.no_grad()
    def look(self) -> float:
        """Note the weights as they are now, and return the norm of them all."""
        self.norms.append([float(torch.linalg.vector_norm(weight)) for weight in self.layers.values()])
        first = next(iter(self.layers.values()), torch.zeros(1)).flatten()
        self.traces.append(first[:: max(1, len(first) // TRACED_WEIGHTS)][:TRACED_WEIGHTS].tolist())
        return float(np.linalg.norm(self.norms[-1]))

    def exhibits(self) -> dict[str, NDArray[Any]]:
        return {
            "layer_names": np.array([name.removesuffix(".weight") for name in self.layers], str),
            "layer_norms": np.array(self.norms),
            "weight_traces": np.array(self.traces),
        }


def first_filters(network: nn.Module) -> dict[str, NDArray[Any]]:
    """(filters, h, w, 3), where the network starts with a convolution over colours."""
    first = next((layer for layer in network.modules() if isinstance(layer, nn.Conv2d)), None)
    if first is None or first.weight.shape[1] != 3:
        return {}
    return {"filters": first.weight.detach().permute(0, 2, 3, 1).cpu().numpy()}


def head_of(network: nn.Module) -> nn.Module:
    """Its `head`, or else its last dense layer."""
    head = getattr(network, "head", None)
    dense = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]
    return head if isinstance(head, nn.Module) else dense[-1] if dense else nn.Identity()


def head_inputs(network: nn.Module, run: Callable[[], object]) -> NDArray[np.float32] | None:
    """(B, F): what the network's head is given while `run` runs."""
    reader, seen = head_of(network), list[Tensor]()
    with reader.register_forward_pre_hook(lambda _, arguments: seen.append(arguments[0].flatten(1).cpu())):
        run()
    return torch.cat(seen).numpy() if seen else None
