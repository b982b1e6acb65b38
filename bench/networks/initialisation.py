"""How the weights of a network that starts from nothing are drawn."""

from collections.abc import Callable
from functools import partial

from torch import Tensor, nn

from bench.networks.settings import Initialisation

DRAWS: dict[Initialisation, Callable[[Tensor], object]] = {
    "glorot_uniform": nn.init.xavier_uniform_,
    "he_normal": partial(nn.init.kaiming_normal_, nonlinearity="relu"),
    "orthogonal": nn.init.orthogonal_,
}


def initialise(network: nn.Module, scheme: Initialisation) -> None:
    """`torch` leaves each layer as PyTorch made it. The others start the biases at zero, as Keras does."""
    if scheme == "torch":
        return
    for layer in network.modules():
        if isinstance(layer, nn.Conv1d | nn.Conv2d | nn.Linear):
            DRAWS[scheme](layer.weight)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)
