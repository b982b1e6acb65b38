"""The one interface behind which networks, classifiers and matchers all stand."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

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


class Answer(NamedTuple):
    scores: NDArray[Any]
    by_frame: NDArray[Any] | None = None
    """(T, classes), from a method that also decides on each frame."""


def voted(by_frame: NDArray[Any]) -> Answer:
    """Each class's share of the frames' votes. Their mean probability is one more vote, and breaks ties."""
    votes = np.bincount(by_frame.argmax(axis=1), minlength=by_frame.shape[1])
    return Answer((votes + by_frame.mean(axis=0)) / (len(by_frame) + 1), by_frame)


class LearnsNothing:
    """For a method, or its features, where those are the same whatever the training data."""

    def fit(self, train: Examples, val: Examples) -> FitReport:
        return FitReport()

    def start(self) -> FitReport:
        return FitReport()

    def save(self, folder: Path) -> None:
        """There is nothing to keep."""

    def load(self, folder: Path) -> None:
        """There is nothing to read."""


class Method(ABC):
    """Built as `Method(setup, device, **further keys of the model config)`."""

    segmenter_folder: Path | None = None
    """A fitted segmenter, which a run sets before `fit` if the model `uses` one."""
    trust_code: bool = False
    """Whether that may name code from outside bench."""

    def __init__(self, setup: Setup, device: Device) -> None:
        self.setup = setup
        self.device = device
        self.seconds: dict[str, float] = defaultdict(float)
        """By phase, where a method tells its phases apart."""

    @abstractmethod
    def fit(self, train: Examples, val: Examples) -> FitReport:
        """Learn from `train`, and make every choice on `val`, which a protocol may leave empty."""

    @abstractmethod
    def predict(self, inputs: Inputs) -> Iterable[NDArray[Any]]:
        """For each sample in order: (classes,) scores, highest for the answer, or an (h, w) mask in 0..1."""

    def answers(self, inputs: Inputs) -> Iterable[Answer]:
        return map(Answer, self.predict(inputs))

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what `fit` learnt, in a format that runs no code when read."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Take the place of `fit`, from what `save` wrote."""


class GivenAnswers(Method):
    """Answers that were worked out elsewhere. Only such a method is told samples' names."""

    @abstractmethod
    def answers_for(self, ids: Sequence[str], fold: int) -> Iterable[Answer]:
        """For test samples."""
