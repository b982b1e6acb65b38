"""The one interface behind which networks, classifiers and matchers all stand."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.data.inputs import Inputs as Inputs
from bench.methods.settings import Device, Setup

SHEET_PICTURES = 32
"""Of a fit's `trained_on` exhibit, the contact sheet shows this many."""


@dataclass(frozen=True)
class Examples:
    """Samples to learn from, or to choose on."""

    inputs: Inputs
    labels: NDArray[np.int64]
    """Indices into `Setup.classes`."""
    groups: tuple[str, ...]
    masks: Inputs | None


@dataclass(frozen=True)
class FitReport:
    parameters: int | None = None
    history: list[dict[str, float]] = field(default_factory=list)
    """One row an epoch or trial."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whatever else the record should say, as JSON values."""
    exhibits: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Arrays for the run's figures, by the names that `bench.figures` knows."""


class Method(ABC):
    """Built as `Method(setup, device, **further keys of the model config)`."""

    def __init__(self, setup: Setup, device: Device) -> None:
        self.setup = setup
        self.device = device

    @abstractmethod
    def fit(self, train: Examples, val: Examples) -> FitReport:
        """Learn from `train`, and make every choice on `val`."""

    @abstractmethod
    def predict(self, inputs: Inputs) -> Iterable[NDArray[Any]]:
        """For each sample in order: (classes,) scores, highest for the answer, or an (h, w) mask in 0..1."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what `fit` learnt, in a format that runs no code when read."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Take the place of `fit`, from what `save` wrote."""
