"""Score a fitted method on test photos under changes that no augmentation trains on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from bench.augment.corruptions import CHANGES, LEVELS, corrupt
from bench.code_digest import code_digest
from bench.data.cache import Rows, cached_rows, evenly_spaced
from bench.data.dataset import Source
from bench.data.images import resized
from bench.data.inputs import Inputs
from bench.digest import value_digest
from bench.experiment.folds import FoldData
from bench.methods.base import Method

PHOTO_SIZE = 224
"""Photos are changed at one size, and then resized, so that every model meets the same pictures."""
MOST_PHOTOS = 1000
UNCHANGED = ("none", 0)


@dataclass(frozen=True)
class ChangedPrediction:
    id: str
    label: str
    prediction: str
    group: str
    fold: int
    change: str
    level: int


@dataclass(frozen=True)
class ChangedPhotos:
    whole: Source
    photos: Rows
    indices: NDArray[np.int64]
    change: str
    level: int

    @property
    def digest(self) -> str:
        code = code_digest([type(self.whole).__module__])
        return value_digest([self.whole.digest, code, self.indices.tolist(), self.change, self.level])

    def __len__(self) -> int:
        return len(self.indices)

    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        photo = self.photos[self.indices[index]]
        if self.level:
            rng = np.random.default_rng([self.indices[index], CHANGES.index(self.change)])
            photo = corrupt(photo, self.change, self.level, rng)
        return resized(photo, size)


def changed_predictions(method: Method, data: FoldData) -> list[ChangedPrediction]:
    dataset, fold = data.dataset, data.fold
    indices = fold.parts["test"][evenly_spaced(len(fold.parts["test"]), MOST_PHOTOS)]
    photos, changed = cached_rows(dataset.inputs, PHOTO_SIZE), []
    for change, level in [UNCHANGED, *product(CHANGES, LEVELS)]:
        source = ChangedPhotos(dataset.inputs, photos, indices, change, level)
        rows = data.predicted_rows(method, indices, Inputs(source, np.arange(len(indices))))
        changed += [
            ChangedPrediction(row.id, row.label, row.prediction, row.group, row.fold, change, level)
            for row in rows
        ]
    return changed


def accuracy_by_change(changed: Sequence[ChangedPrediction]) -> dict[str, list[float]]:
    """For each change, the accuracy at each level in turn."""
    hits: dict[str, dict[int, list[bool]]] = {}
    for row in changed:
        hits.setdefault(row.change, {}).setdefault(row.level, []).append(row.label == row.prediction)
    return {change: [fmean(level) for level in levels.values()] for change, levels in hits.items()}
