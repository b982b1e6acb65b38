"""What a method is shown of a fold, and how its answers become rows of predictions."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bench.data.cache import evenly_spaced
from bench.data.dataset import Dataset, Part
from bench.data.inputs import Inputs, Views
from bench.data.protocols import Fold
from bench.errors import DivergedError, UserError
from bench.evaluation.metrics import pixel_counts
from bench.evaluation.predictions import Prediction
from bench.methods.base import Examples, Method
from bench.settings import Component

MOST_TRAINING_SAMPLES_SCORED = 2000


@dataclass(frozen=True)
class FoldData:
    dataset: Dataset
    fold: Fold
    augmentation: Component
    """What draws the copies, where the protocol splits copies."""

    def examples(self, part: Part) -> Examples:
        dataset, indices = self.dataset, self.fold.parts[part]
        number_of = {label: number for number, label in enumerate(dataset.classes)}
        samples = [dataset.samples[index] for index in indices]
        return Examples(
            self._inputs(part),
            np.array([number_of[sample.label] for sample in samples], np.int64),
            tuple(sample.group for sample in samples),
            Inputs(dataset.masks, indices) if dataset.masks else None,
        )

    def predictions(self, method: Method, part: Part) -> list[Prediction]:
        indices = self.fold.parts[part]
        scored = evenly_spaced(
            len(indices), MOST_TRAINING_SAMPLES_SCORED if part == "train" else len(indices)
        )
        rows = predicted_rows(
            method, self.dataset, self.fold, indices[scored], self._inputs(part).select(scored)
        )
        if self.fold.views is None:
            return rows
        return [
            replace(row, view=int(view))
            for row, view in zip(rows, self.fold.views[part][scored], strict=True)
        ]

    def _inputs(self, part: Part) -> Inputs:
        numbers = self.fold.views[part] if self.fold.views else None
        views = Views(numbers, self.augmentation) if numbers is not None and numbers.any() else None
        return Inputs(self.dataset.inputs, self.fold.parts[part], views, recurring=True)


def predicted_rows(
    method: Method, dataset: Dataset, fold: Fold, indices: NDArray[np.int64], inputs: Inputs
) -> list[Prediction]:
    """`inputs` are the samples at `indices`, or pictures made from them."""
    classes = dataset.classes
    masks = Inputs(dataset.masks, indices).arrays() if dataset.masks else None
    columns = [f"score:{name}" for name in classes]
    rows = []
    for position, (index, answer) in enumerate(zip(indices, method.predict(inputs), strict=True)):
        sample = dataset.samples[index]
        if not np.isfinite(answer).all():
            raise DivergedError(f"The model's answer for {sample.id} is not a finite number.")
        if masks is not None:
            predicted, scores = "", pixel_counts(answer, masks[position])
        elif answer.shape != (len(classes),):
            raise UserError(f"The model gave scores of shape {answer.shape} for {len(classes)} classes.")
        else:
            predicted = classes[answer.argmax()]
            scores = {
                name: float(f"{score:.6g}") for name, score in zip(columns, answer.tolist(), strict=True)
            }
        subset = fold.subset or sample.subset
        rows.append(
            Prediction(sample.id, sample.label, predicted, sample.group, fold.number, 0, subset, scores)
        )
    return rows
