"""Networks on the frames of a recording: frozen, for its features, or trained to name the person in each."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from bench.atomic import atomic_folder
from bench.matching.reductions import Features
from bench.methods.base import Answer, Examples, FitReport, Inputs, Method
from bench.methods.frozen_features import FrozenFeatures
from bench.methods.network import NetworkMethod
from bench.methods.settings import Device, EmbeddedSettings, Setup
from bench.networks.layer_outputs import DENSE_LAYERS, LayerOutputs
from bench.settings import Component
from bench.training.hardware import choose_device, keep_freed_memory
from bench.training.weights import build_network, load_network, save_network

BACKBONE_FOLDER = "backbone"
"""Beside a run's models, which all share it. VGG-16's weights are half a gigabyte."""


def frames_of(inputs: Inputs, setup: Setup) -> tuple[Inputs, NDArray[np.int64]]:
    sizes = setup.required_sizes()
    return inputs.frames(sizes.image_size, sizes.frame_step, sizes.frames)


class _Embedder:
    def __init__(self, network: torch.nn.Module, size: int, device: torch.device) -> None:
        assert isinstance(network, LayerOutputs)
        self.network = network.requires_grad_(False).eval()
        self.frozen = FrozenFeatures(self.network, size, device)
        self.seconds_a_frame: float | None = None


@lru_cache(maxsize=1)  # a protocol may fit once for each action
def _fresh_embedder(config: str, size: int, device: torch.device, seed: int) -> _Embedder:
    torch.manual_seed(seed)
    return _Embedder(build_network(Component.model_validate_json(config), 0, size), size, device)


@lru_cache(maxsize=1)
def _stored_embedder(config: str, size: int, device: torch.device, folder: Path, version: int) -> _Embedder:
    return _Embedder(load_network(Component.model_validate_json(config), 0, size, folder), size, device)


class Embedded:
    """The `FrameFeatures` of a layer of a frozen network."""

    embedder: _Embedder

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        self.setup, self.size, self.device = setup, setup.required_sizes().image_size, choose_device(device)
        settings = EmbeddedSettings(**arguments)
        is_dense = settings.layer in DENSE_LAYERS
        self.layer = settings.layer if is_dense else "other"
        self.config = Component.model_validate(
            {
                "_target_": "bench.networks.layer_outputs.LayerOutputs",
                **settings.model_dump(),
                "layer": DENSE_LAYERS[0] if is_dense else settings.layer,
            }
        )
        self.seed = 0 if settings.pretrained else setup.seed
        self.seconds = 0.0
        keep_freed_memory()

    def start(self) -> FitReport:
        self.embedder = _fresh_embedder(self.config.model_dump_json(), self.size, self.device, self.seed)
        return FitReport(sum(weight.numel() for weight in self.embedder.network.parameters()))

    def of(self, inputs: Inputs) -> list[Features]:
        embedder, (frames, counts) = self.embedder, frames_of(inputs, self.setup)
        columns = embedder.network.columns[self.layer]
        features = np.stack([row[columns] for row in embedder.frozen.of(frames)])
        if frames.recurring:
            embedder.seconds_a_frame = embedder.seconds_a_frame or embedder.frozen.seconds_a_picture(frames)
            self.seconds += len(frames) * embedder.seconds_a_frame
        return np.split(features, np.cumsum(counts)[:-1])

    def save(self, folder: Path) -> None:
        if not (shared := self._shared(folder)).is_dir():
            with atomic_folder(shared) as staged:
                save_network(self.embedder.network, staged)

    def load(self, folder: Path) -> None:
        shared = self._shared(folder).resolve()
        version = shared.is_dir() and shared.stat().st_ctime_ns
        self.embedder = _stored_embedder(
            self.config.model_dump_json(), self.size, self.device, shared, version
        )

    def _shared(self, folder: Path) -> Path:
        return folder.parent / f"{BACKBONE_FOLDER}-{self.config.arguments['name']}"


class FrameClassifier(Method):
    """An image classifier learns from single frames. A recording gets their mean probabilities."""

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        super().__init__(setup, device)
        self.on_frames = NetworkMethod(setup.model_copy(update={"preprocess": None}), device, **arguments)

    def fit(self, train: Examples, val: Examples) -> FitReport:
        learnt = self._as_frames(train)
        report = self.on_frames.fit(learnt, self._as_frames(val))
        report.details["frames_enrolled"] = len(learnt.labels)
        return report

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        return (answer.scores for answer in self.answers(inputs))

    def answers(self, inputs: Inputs) -> Iterable[Answer]:
        frames, counts = frames_of(inputs.preprocessed(self.setup.preprocess), self.setup)
        probabilities = np.stack(list(self.on_frames.predict(frames)))
        return (Answer(own.mean(axis=0), own) for own in np.split(probabilities, np.cumsum(counts)[:-1]))

    def save(self, folder: Path) -> None:
        self.on_frames.save(folder)

    def load(self, folder: Path) -> None:
        self.on_frames.load(folder)

    def _as_frames(self, examples: Examples) -> Examples:
        frames, counts = frames_of(examples.inputs.preprocessed(self.setup.preprocess), self.setup)
        groups = tuple(np.repeat(examples.groups, counts).tolist())
        return Examples(frames, np.repeat(examples.labels, counts), groups, None)
