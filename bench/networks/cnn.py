"""The plain CNN baseline: GAMNet's trunk and head, with one dense layer in place of the module."""

from typing import Any

from torch import nn

from bench.networks.initialisation import initialise
from bench.networks.settings import CnnSettings
from bench.networks.trunk import Trunk, classifier_head


class Cnn(nn.Sequential):
    def __init__(self, num_classes: int, image_size: int, **arguments: Any) -> None:
        settings = CnnSettings(**arguments)
        trunk = Trunk(settings.channels, image_size)
        super().__init__(
            trunk,
            nn.Linear(trunk.out_features, settings.hidden),
            nn.ReLU(),
            classifier_head(settings.hidden, settings.head, settings.dropout, num_classes),
        )
        initialise(self, settings.init)
