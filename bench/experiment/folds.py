"""What a method is shown of a fold, and how its answers become rows of predictions."""

import numpy as np
from numpy.typing import NDArray

from bench.data.dataset import Dataset
from bench.data.protocols import Fold
from bench.errors import UserError
from bench.evaluation.metrics import pixel_counts
from bench.evaluation.predictions import Prediction
from bench.methods.base import Examples, Inputs, Method


def examples(dataset: Dataset, indices: NDArray[np.int64]) -> Examples:
    number_of = {label: number for number, label in enumerate(dataset.classes)}
    samples = [dataset.samples[index] for index in indices]
    return Examples(
        Inputs(dataset.inputs, indices),
        np.array([number_of[sample.label] for sample in samples], np.int64),
        tuple(sample.group for sample in samples),
        Inputs(dataset.masks, indices) if dataset.masks else None,
    )


def predict_rows(
    method: Method, dataset: Dataset, fold: Fold, indices: NDArray[np.int64]
) -> list[Prediction]:
    classes = dataset.classes
    masks = Inputs(dataset.masks, indices).arrays() if dataset.masks else None
    rows = []
    answers = zip(indices, method.predict(Inputs(dataset.inputs, indices)), strict=True)
    for position, (index, answer) in enumerate(answers):
        sample = dataset.samples[index]
        if not np.isfinite(answer).all():
            raise UserError(f"The model's answer for {sample.id} is not a finite number.")
        if masks is not None:
            predicted, scores = "", pixel_counts(answer, masks[position])
        elif answer.shape != (len(classes),):
            raise UserError(f"The model gave scores of shape {answer.shape} for {len(classes)} classes.")
        else:
            predicted = classes[answer.argmax()]
            scores = {
                f"score:{name}": float(f"{score:.6g}") for name, score in zip(classes, answer, strict=True)
            }
        subset = fold.subset or sample.subset
        rows.append(
            Prediction(sample.id, sample.label, predicted, sample.group, fold.number, 0, subset, scores)
        )
    return rows
