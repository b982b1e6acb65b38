"""Features for each frame, perhaps a reduction, then a matcher: most of the identity paper's methods."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

from bench.data.cache import in_order
from bench.matching.matchers import Enrolled, Matcher, Recordings
from bench.matching.reductions import Features, Projection
from bench.methods.arrays import load_arrays, save_arrays
from bench.methods.base import Answer, Examples, FitReport, Inputs, Method
from bench.methods.settings import Device, SequenceSettings, Setup

PROJECTION_FILE = "projection.safetensors"
RECORDINGS_AT_ONCE = 256


class FrameFeatures(Protocol):
    """The `_target_` of a model's `features`. It is built as a `Method` is, and learns nothing."""

    seconds: float
    """What the calls of `of` so far would have taken with nothing cached."""

    def start(self) -> FitReport: ...

    def of(self, inputs: Inputs) -> list[Features]:
        """(frames, F) for each sample."""

    def save(self, folder: Path) -> None: ...

    def load(self, folder: Path) -> None: ...


class SequenceMethod(Method):
    enrolled: Enrolled
    projection: Projection | None = None

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        super().__init__(setup, device)
        self.settings = SequenceSettings(**arguments)
        self.features: FrameFeatures = self.settings.features.build(setup, device)
        self.matcher: Matcher = self.settings.matcher.build()

    def fit(self, train: Examples, val: Examples) -> FitReport:
        report = self.features.start()
        learnt, checked = self._features(train.inputs), self._features(val.inputs)
        report.details.update(frames_enrolled=sum(map(len, learnt)), features=learnt[0].shape[1])
        if self.settings.reduction:
            with self._phase("reduction"):
                frames = Recordings(learnt, train.labels).frames()
                self.projection = self.settings.reduction.build().fit(
                    frames.features, frames.labels, self.setup.seed
                )
        learnt, checked = self._reduced(learnt), self._reduced(checked)
        report.details["dimensions"] = learnt[0].shape[1]
        with self._phase("training"):
            self.enrolled = self.matcher.enrol(
                Recordings(learnt, train.labels),
                Recordings(checked, val.labels),
                len(self.setup.classes),
                self.setup.seed,
            )
        return report

    def predict(self, inputs: Inputs) -> Iterable[NDArray[Any]]:
        return (answer.scores for answer in self.answers(inputs))

    def answers(self, inputs: Inputs) -> Iterable[Answer]:
        for block in in_order(len(inputs), RECORDINGS_AT_ONCE):
            sequences = self._reduced(self._features(inputs.select(block)))
            with self._phase("recognition"):
                answers = list(self.enrolled.answers(sequences))
            yield from answers

    def save(self, folder: Path) -> None:
        self.features.save(folder)
        self.enrolled.save(folder)
        if self.projection:
            save_arrays(folder / PROJECTION_FILE, **vars(self.projection))

    def load(self, folder: Path) -> None:
        self.features.load(folder)
        self.enrolled = self.matcher.load(folder, len(self.setup.classes))
        if self.settings.reduction:
            self.projection = Projection(**load_arrays(folder / PROJECTION_FILE))

    def _features(self, inputs: Inputs) -> list[Features]:
        before = self.features.seconds
        sequences = self.features.of(inputs.preprocessed(self.setup.preprocess)) if len(inputs) else []
        self.seconds["features"] += self.features.seconds - before
        return sequences

    def _reduced(self, sequences: Sequence[Features]) -> list[Features]:
        with self._phase("reduction"):
            return list(map(self.projection, sequences) if self.projection else sequences)

    @contextmanager
    def _phase(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[name] += time.perf_counter() - started
