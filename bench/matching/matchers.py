"""From a recording's frames to a score for each person. Higher is more alike."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.matching.reductions import Features
from bench.methods.arrays import load_arrays, save_arrays
from bench.methods.base import Answer, voted
from bench.methods.classifiers import Classifier, Fitted, Labelled
from bench.settings import Component, Settings

TEMPLATES_FILE = "templates.safetensors"
NOT_ENROLLED = -1e9


@dataclass(frozen=True)
class Recordings:
    sequences: Sequence[Features]
    labels: NDArray[np.int64]

    def frames(self) -> Labelled:
        lengths = [len(sequence) for sequence in self.sequences]
        return Labelled(np.concatenate(self.sequences), np.repeat(self.labels, lengths))


class Enrolled(Protocol):
    def answers(self, sequences: Sequence[Features]) -> Iterable[Answer]: ...

    def save(self, folder: Path) -> None: ...


class Matcher(Settings):
    """The `_target_` of a model's `matcher`."""

    @abstractmethod
    def enrol(self, train: Recordings, val: Recordings, classes: int, seed: int) -> Enrolled: ...

    @abstractmethod
    def load(self, folder: Path, classes: int) -> Enrolled: ...


class ByDistance(Matcher):
    """A class's score is minus the mean distance to its nearest templates."""

    neighbours: int = Field(default=1, ge=1)

    @abstractmethod
    def distances(self, sequences: Sequence[Features], templates: Sequence[Features]) -> NDArray[np.float64]:
        """(sequences, templates)"""

    def templates(self, train: Recordings) -> Recordings:
        return train

    def by_frame(self, sequence: Features, templates: Sequence[Features]) -> NDArray[np.float64] | None:
        """(frames, templates), where single frames can be matched."""
        return None

    def enrol(self, train: Recordings, val: Recordings, classes: int, seed: int) -> Enrolled:
        frames = train.frames().features
        spread = float(np.sqrt(frames.var(axis=0).sum())) or 1.0
        return Templates(self, self.templates(train), spread, classes)

    def load(self, folder: Path, classes: int) -> Enrolled:
        kept = load_arrays(folder / TEMPLATES_FILE)
        templates = Recordings(np.split(kept["frames"], np.cumsum(kept["lengths"])[:-1]), kept["labels"])
        return Templates(self, templates, float(kept["spread"][0]), classes)


@dataclass(frozen=True)
class Templates:
    matcher: ByDistance
    enrolled: Recordings
    spread: float
    """Of the training frames. In this unit, the scores of different fits can share one threshold."""
    classes: int

    def answers(self, sequences: Sequence[Features]) -> Iterable[Answer]:
        scores = self._scores(self.matcher.distances(sequences, self.enrolled.sequences))
        for sequence, own in zip(sequences, scores, strict=True):
            by_frame = self.matcher.by_frame(sequence, self.enrolled.sequences)
            yield Answer(own, None if by_frame is None else self._scores(by_frame))

    def save(self, folder: Path) -> None:
        sequences = self.enrolled.sequences
        save_arrays(
            folder / TEMPLATES_FILE,
            frames=np.concatenate(sequences),
            lengths=np.array([len(sequence) for sequence in sequences]),
            labels=self.enrolled.labels,
            spread=np.array([self.spread]),
        )

    def _scores(self, distances: NDArray[np.float64]) -> NDArray[np.float64]:
        scores = np.full((self.classes, len(distances)), NOT_ENROLLED)
        for label in np.unique(self.enrolled.labels):
            nearest = np.sort(distances[:, self.enrolled.labels == label])[:, : self.matcher.neighbours]
            scores[label] = -nearest.mean(axis=1) / self.spread
        return scores.T


class Dtw(ByDistance):
    """Equations 1 and 2 of the gesture-identity paper."""

    band: int | None = Field(ge=1)
    per_step: bool
    """Divide by the two lengths. The paper does not, which favours short templates."""

    def distances(self, sequences: Sequence[Features], templates: Sequence[Features]) -> NDArray[np.float64]:
        # Numba is slow to import, and checking a config does not need it.
        from bench.matching.dtw import dtw_distances

        lengths = np.add.outer([len(one) for one in sequences], [len(other) for other in templates])
        return dtw_distances(sequences, templates, self.band) / (lengths if self.per_step else 1)


class Centroid(ByDistance):
    """Equations 5 and 6 of that paper. A recording stands where its mean frame does."""

    def templates(self, train: Recordings) -> Recordings:
        frames, people = train.frames(), np.unique(train.labels)
        return Recordings(
            [frames.features[frames.labels == one].mean(axis=0)[None] for one in people], people
        )

    def distances(self, sequences: Sequence[Features], templates: Sequence[Features]) -> NDArray[np.float64]:
        return self.by_frame(np.stack([sequence.mean(axis=0) for sequence in sequences]), templates)

    def by_frame(self, sequence: Features, templates: Sequence[Features]) -> NDArray[np.float64]:
        return _euclidean(sequence, np.concatenate(templates))


class Nearest(ByDistance):
    """The nearest recording, when each is cut into `stretches` equal parts, and those are averaged."""

    stretches: int = Field(ge=1, le=1000)

    def templates(self, train: Recordings) -> Recordings:
        return Recordings([self._averaged(sequence) for sequence in train.sequences], train.labels)

    def distances(self, sequences: Sequence[Features], templates: Sequence[Features]) -> NDArray[np.float64]:
        flat = np.stack([self._averaged(sequence).ravel() for sequence in sequences])
        return _euclidean(flat, np.reshape(templates, (len(templates), -1))) / math.sqrt(self.stretches)

    def _averaged(self, sequence: Features) -> Features:
        slivers = np.repeat(sequence, self.stretches, axis=0).reshape(self.stretches, len(sequence), -1)
        return np.asarray(slivers.mean(axis=1))


class FramesVote(Matcher):
    """A classifier names the person in each frame."""

    classifier: Component

    def enrol(self, train: Recordings, val: Recordings, classes: int, seed: int) -> Enrolled:
        classifier: Classifier = self.classifier.build()
        return Voters(
            classifier.fit(train.frames(), (val if val.sequences else train).frames(), classes, seed)
        )

    def load(self, folder: Path, classes: int) -> Enrolled:
        return Voters(self.classifier.build().load(folder, classes))


@dataclass(frozen=True)
class Voters:
    fitted: Fitted

    def answers(self, sequences: Sequence[Features]) -> Iterable[Answer]:
        probabilities = self.fitted.probabilities(np.concatenate(sequences))
        return map(voted, np.split(probabilities, np.cumsum([len(sequence) for sequence in sequences])[:-1]))

    def save(self, folder: Path) -> None:
        self.fitted.save(folder)


def _euclidean(first: Features, second: Features) -> NDArray[np.float64]:
    from sklearn.metrics import euclidean_distances

    return np.asarray(euclidean_distances(first, second), np.float64)
