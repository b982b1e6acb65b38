"""Keep the arrays that a run's figures are drawn from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.data.cache import evenly_spaced
from bench.data.dataset import Dataset
from bench.data.frames import picture_of
from bench.data.images import mask_at, resized
from bench.data.inputs import Inputs
from bench.evaluation.metrics import metrics
from bench.evaluation.predictions import Prediction, score_table
from bench.experiment.folds import FoldData
from bench.experiment.record import EXHIBITS_FILE
from bench.methods.base import SHEET_PICTURES, Method

Exhibits = dict[str, NDArray[Any]]

SHEET_SIZE = 128
MISTAKES = 16
OVERLAY_SIZE = 256
OVERLAYS = 6
"""Of the best cases, and again of the worst."""


def write_exhibits(exhibits: Exhibits, folder: Path) -> None:
    np.savez(folder / EXHIBITS_FILE, allow_pickle=False, **exhibits)


def shown_of_a_fit(exhibits: Exhibits, data: FoldData) -> Exhibits:
    kept = _plain_samples(data) if "trained_on" not in exhibits else {}
    kept |= exhibits
    if "trained_on" in kept:
        pictures = kept["trained_on"][:SHEET_PICTURES]
        kept["trained_on"] = np.stack(
            [resized(picture, min(SHEET_SIZE, len(picture))) for picture in pictures]
        )
    if "trained_on_masks" in kept:
        masks = kept["trained_on_masks"][:SHEET_PICTURES]
        kept["trained_on_masks"] = np.stack([mask_at(mask, kept["trained_on"].shape[1:3]) for mask in masks])
    if "trained_on_labels" in kept:  # a method numbers only the classes that it was shown
        numbers = np.array([data.dataset.classes.index(name) for name in data.classes])
        kept["trained_on_labels"] = numbers[kept["trained_on_labels"]]
    return kept


def worst_mistakes(dataset: Dataset, tested: Sequence[Prediction]) -> Exhibits:
    """The wrong answers that led the right one by most."""
    wrong = [row for row in tested if not row.is_mask and row.label != row.prediction]
    if not wrong:
        return {}
    scores, is_own = score_table(wrong)
    # A stranger has no score of their own, and stands at the lowest.
    margins = np.nanmax(scores, axis=1) - np.nanmin(
        np.where(is_own | ~is_own.any(axis=1, keepdims=True), scores, np.nan), axis=1
    )
    worst = [wrong[at] for at in np.argsort(-margins, kind="stable")[:MISTAKES]]
    index_of = {sample.id: index for index, sample in enumerate(dataset.samples)}
    pictures = _pictures(Inputs(dataset.inputs, np.array([index_of[row.id] for row in worst])))
    answers = np.array([(row.label, row.prediction) for row in worst])
    return {"mistakes": np.stack(pictures), "mistake_answers": answers} if pictures else {}


def best_and_worst_masks(method: Method, data: FoldData, tested: Sequence[Prediction]) -> Exhibits:
    assert data.dataset.masks is not None
    scores = np.array([metrics([row])["iou"] for row in tested])
    ranked = np.argsort(-scores, kind="stable")
    shown = np.concatenate([ranked[:OVERLAYS], ranked[::-1][:OVERLAYS]])
    inputs = data.inputs("test").select(shown)
    return {
        "overlay_photos": np.stack(list(inputs.uncached(OVERLAY_SIZE))),
        "overlay_truths": np.stack(
            list(Inputs(data.dataset.masks, data.fold.parts["test"][shown]).uncached(OVERLAY_SIZE))
        ),
        "overlay_answers": np.stack(
            [mask_at(answer, [OVERLAY_SIZE] * 2) for answer in method.predict(inputs)]
        ),
        "overlay_scores": scores[shown],
    }


def _plain_samples(data: FoldData) -> Exhibits:
    """For a method that does not say what it trained on."""
    train = data.examples("train")
    shown = evenly_spaced(len(train.labels), SHEET_PICTURES)
    pictures = _pictures(train.inputs.select(shown))
    return {"trained_on": np.stack(pictures), "trained_on_labels": train.labels[shown]} if pictures else {}


def _pictures(inputs: Inputs) -> list[NDArray[np.uint8]]:
    shown = (picture_of(array, SHEET_SIZE) for array in inputs.uncached(SHEET_SIZE))
    return [picture for picture in shown if picture is not None]
