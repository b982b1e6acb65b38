"""What turns pictures into feature vectors for a classifier."""

from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from bench.data.cache import in_order
from bench.data.images import grey
from bench.data.inputs import Inputs
from bench.methods.base import Examples, FitReport, LearnsNothing
from bench.methods.classifiers import Features
from bench.methods.frozen_features import FrozenFeatures
from bench.methods.network import NetworkMethod
from bench.methods.settings import Device, PixelSettings, PretrainedSettings, Setup
from bench.training.hardware import choose_device, keep_freed_memory
from bench.training.inspection import head_inputs
from bench.training.weights import build_network, load_network, save_network

PICTURES_AT_ONCE = 1024


class Extractor(Protocol):
    """The `_target_` of a model's `features`. It is built, fitted, saved and loaded as a `Method` is."""

    def fit(self, train: Examples, val: Examples) -> FitReport: ...

    def of(self, inputs: Inputs) -> Features:
        """(samples, F)"""

    def save(self, folder: Path) -> None: ...

    def load(self, folder: Path) -> None: ...


class Pixels(LearnsNothing):
    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        self.setup, self.size = setup, setup.required_sizes().image_size
        self.settings = PixelSettings(**arguments)

    def of(self, inputs: Inputs) -> Features:
        pictures = inputs.preprocessed(self.setup.preprocess).arrays(self.size)
        return np.concatenate(
            [self._flat(pictures.stack(block)) for block in in_order(len(pictures), PICTURES_AT_ONCE)]
        )

    def _flat(self, pictures: NDArray[np.uint8]) -> Features:
        if side := self.settings.corners:
            pictures = np.concatenate([pictures[:, :side, :side], pictures[:, :side, -side:]], axis=2)
        values = (grey(pictures) if self.settings.grey else pictures).reshape(len(pictures), -1) / np.float32(
            255
        )
        if self.settings.standardise:
            values -= values.mean(axis=1, keepdims=True)
            values /= values.std(axis=1, keepdims=True).clip(min=1 / 255)
        return np.asarray(values, np.float32)


class Pretrained:
    """What a frozen network gives when it is built for no classes."""

    network: nn.Module
    frozen: FrozenFeatures

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        self.setup, self.size = setup, setup.required_sizes().image_size
        self.config, self.device = PretrainedSettings(**arguments).network, choose_device(device)
        keep_freed_memory()

    def fit(self, train: Examples, val: Examples) -> FitReport:
        torch.manual_seed(self.setup.seed)
        self._take(build_network(self.config, 0, self.size))
        return FitReport(sum(weight.numel() for weight in self.network.parameters()))

    def of(self, inputs: Inputs) -> Features:
        return np.stack(list(self.frozen.of(inputs.preprocessed(self.setup.preprocess))))

    def save(self, folder: Path) -> None:
        save_network(self.network, folder)

    def load(self, folder: Path) -> None:
        self._take(load_network(self.config, 0, self.size, folder))

    def _take(self, network: nn.Module) -> None:
        self.network = network.requires_grad_(False).eval()
        self.frozen = FrozenFeatures(self.network, self.size, self.device)


class Learnt(NetworkMethod):
    """A network that is trained with a softmax head, which is then left off."""

    def of(self, inputs: Inputs) -> Features:
        features = head_inputs(self.network, lambda: self.predict(inputs))
        assert features is not None
        return features
