"""A user's own data, protocol and methods, for the kinds of task that are not image classification."""

from dataclasses import dataclass

import numpy as np

from bench.data.dataset import Dataset, Sample
from bench.data.protocols import Fold
from bench.methods.base import FitReport, Method


@dataclass
class Motions:
    """Clips or joint sequences of unequal length, whose level gives the person."""

    digest: str

    def __len__(self):
        return 48

    def read(self, index, size):
        frame, dtype = ((6, 6, 3), np.uint8) if self.digest == "clip" else ((21, 3), np.float32)
        return np.full((3 + index % 5, *frame), 50 * (index % 3) + index % 7, dtype)


class People:
    def load(self, kind):
        samples = (Sample(str(n), f"person {n % 3}", str(n), subset=f"action {n // 24}") for n in range(48))
        return Dataset(tuple(samples), Motions(kind), synthetic=True)


class HalvesOfEachAction:
    def folds(self, samples, split):
        parts = {"train": np.arange(9), "val": np.arange(9, 12), "test": np.arange(12, 24)}
        return [
            Fold({part: at + 24 * n for part, at in parts.items()}, subset=f"action {n}") for n in range(2)
        ]


class Stored(Method):
    def save(self, folder):
        np.save(folder / "state.npy", self.state)

    def load(self, folder):
        self.state = np.load(folder / "state.npy")


class Centroid(Stored):
    def fit(self, train, val):
        levels = np.array([row.mean() for row in train.inputs.arrays()])
        self.state = np.array([levels[train.labels == n].mean() for n in range(len(self.setup.classes))])
        return FitReport()

    def predict(self, inputs):
        return (-abs(self.state - row.mean()) for row in inputs.arrays())


class MeanMask(Stored):
    def fit(self, train, val):
        self.state = np.mean(list(train.masks.arrays(16)), axis=0)
        return FitReport()

    def predict(self, inputs):
        return [self.state] * len(inputs)
