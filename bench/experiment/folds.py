"""What a method is shown of a fold, and how its answers become rows of predictions."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bench.data.cache import evenly_spaced
from bench.data.dataset import Dataset, Part, Sample
from bench.data.inputs import Inputs, Views
from bench.data.protocols import PARTS, Fold
from bench.errors import DivergedError, UserError
from bench.evaluation.metrics import pixel_counts
from bench.evaluation.predictions import SCORE, UNKNOWN, Prediction
from bench.experiment.job import Segmenter
from bench.methods.base import Answer, Examples, GivenAnswers, Method
from bench.settings import Component

MOST_TRAINING_SAMPLES_SCORED = 2000


@dataclass(frozen=True)
class FoldData:
    dataset: Dataset
    fold: Fold
    augmentation: Component
    """What draws the copies, where the protocol splits copies."""
    segmenter: Segmenter | None = None

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(name for name in self.dataset.classes if name != self.fold.stranger)

    def examples(self, part: Part) -> Examples:
        dataset, indices = self.dataset, self.fold.parts[part]
        number_of = {label: number for number, label in enumerate(self.classes)}
        samples = [dataset.samples[index] for index in indices]
        labels = np.array([number_of[sample.label] for sample in samples], np.int64)
        if self.fold.shuffle_seed is not None:
            np.random.default_rng([self.fold.shuffle_seed, PARTS.index(part), *indices]).shuffle(labels)
        return Examples(
            self.inputs(part),
            labels,
            tuple(sample.group for sample in samples),
            Inputs(dataset.masks, indices) if dataset.masks else None,
        )

    def inputs(self, part: Part) -> Inputs:
        numbers = self.fold.views[part] if self.fold.views else None
        views = Views(numbers, self.augmentation) if numbers is not None and numbers.any() else None
        return Inputs(self.dataset.inputs, self.fold.parts[part], views, recurring=True)

    def predictions(self, method: Method, part: Part) -> list[Prediction]:
        indices = self.fold.parts[part]
        if not len(indices) or (isinstance(method, GivenAnswers) and part != "test"):
            return []
        scored = evenly_spaced(
            len(indices), MOST_TRAINING_SAMPLES_SCORED if part == "train" else len(indices)
        )
        rows = self.predicted_rows(method, indices[scored], self.inputs(part).select(scored))
        if self.fold.views is None:
            return rows
        return [
            replace(row, view=int(view))
            for row, view in zip(rows, self.fold.views[part][scored], strict=True)
        ]

    def predicted_rows(self, method: Method, indices: NDArray[np.int64], inputs: Inputs) -> list[Prediction]:
        """`inputs` are the samples at `indices`, or pictures made from them."""
        masks = Inputs(self.dataset.masks, indices).arrays() if self.dataset.masks else None
        if isinstance(method, GivenAnswers):
            answers = method.answers_for([self.dataset.samples[at].id for at in indices], self.fold.number)
        else:
            answers = method.answers(inputs)
        rows = []
        for position, (index, answer) in enumerate(zip(indices, answers, strict=True)):
            sample = self.dataset.samples[index]
            if not np.isfinite(answer.scores).all():
                raise DivergedError(f"The model's answer for {sample.id} is not a finite number.")
            if masks is not None:
                predicted, scores = "", pixel_counts(answer.scores, masks[position])
            else:
                predicted, scores = self._class_and_scores(answer, sample)
            label = UNKNOWN if sample.label == self.fold.stranger else sample.label
            subset = self.fold.subset or sample.subset
            rows.append(
                Prediction(sample.id, label, predicted, sample.group, self.fold.number, 0, subset, scores)
            )
        return rows

    def _class_and_scores(self, answer: Answer, sample: Sample) -> tuple[str, dict[str, float]]:
        classes = self.classes
        if answer.scores.shape != (len(classes),):
            raise UserError(
                f"The model gave scores of shape {answer.scores.shape} for {len(classes)} classes."
            )
        given = dict(zip(classes, answer.scores.tolist(), strict=True))
        scores = {SCORE + name: float(f"{given.get(name, math.nan):.6g}") for name in self.dataset.classes}
        if answer.by_frame is not None:
            choices = [classes[number] for number in answer.by_frame.argmax(axis=1)]
            scores |= {"frames": len(choices), "frames_right": choices.count(sample.label)}
        return classes[answer.scores.argmax()], scores
