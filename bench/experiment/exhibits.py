"""Keep the arrays that a run's figures are drawn from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.data.cache import evenly_spaced
from bench.data.images import resized
from bench.data.inputs import Inputs
from bench.data.joints import NAMES, SIDES
from bench.data.joints.view import draw_frame
from bench.evaluation.metrics import metrics
from bench.evaluation.predictions import Prediction
from bench.experiment.folds import FoldData
from bench.experiment.record import EXHIBITS_FILE
from bench.methods.base import SHEET_PICTURES, Method

Exhibits = dict[str, NDArray[Any]]

SHEET_SIZE = 128
OVERLAY_SIZE = 256
OVERLAYS = 6
"""Of the best cases, and again of the worst."""


def write_exhibits(exhibits: Exhibits, data: FoldData, folder: Path) -> None:
    kept = _plain_samples(data) if "trained_on" not in exhibits else {}
    kept |= exhibits
    if "trained_on" in kept:
        pictures = kept["trained_on"][:SHEET_PICTURES]
        kept["trained_on"] = np.stack(
            [resized(picture, min(SHEET_SIZE, len(picture))) for picture in pictures]
        )
    if "trained_on_masks" in kept:
        masks = kept["trained_on_masks"][:SHEET_PICTURES]
        kept["trained_on_masks"] = np.stack([_mask_at(mask, len(kept["trained_on"][0])) for mask in masks])
    if "trained_on_labels" in kept:  # a method numbers only the classes that it was shown
        numbers = np.array([data.dataset.classes.index(name) for name in data.classes])
        kept["trained_on_labels"] = numbers[kept["trained_on_labels"]]
    np.savez(folder / EXHIBITS_FILE, allow_pickle=False, **kept)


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
        "overlay_answers": np.stack([_mask_at(answer, OVERLAY_SIZE) for answer in method.predict(inputs)]),
        "overlay_scores": scores[shown],
    }


def _mask_at(matte: NDArray[Any], size: int) -> NDArray[np.bool_]:
    return np.asarray(cv2.resize(np.asarray(matte, np.float32), (size, size)) > 0.5)


def _plain_samples(data: FoldData) -> Exhibits:
    """For a method that does not say what it trained on. A recording is shown by its middle frame."""
    train = data.examples("train")
    shown = evenly_spaced(len(train.labels), SHEET_PICTURES)
    pictures = []
    for array in train.inputs.select(shown).uncached(SHEET_SIZE):
        if array.dtype == np.uint8:
            pictures.append(resized(array[len(array) // 2] if array.ndim == 4 else array, SHEET_SIZE))
        elif array.shape[1:] == (len(SIDES) * len(NAMES), 3):
            pictures.append(draw_frame(array[len(array) // 2], SHEET_SIZE))
        else:
            return {}
    return {"trained_on": np.stack(pictures), "trained_on_labels": train.labels[shown]}
