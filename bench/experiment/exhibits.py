"""Keep the arrays that a run's figures are drawn from."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.data.cache import evenly_spaced
from bench.data.images import resized
from bench.experiment.folds import FoldData
from bench.experiment.record import EXHIBITS_FILE
from bench.methods.base import SHEET_PICTURES

SHEET_SIZE = 128


def write_exhibits(exhibits: dict[str, NDArray[Any]], data: FoldData, folder: Path) -> None:
    kept = _plain_samples(data) if "trained_on" not in exhibits else {}
    kept |= exhibits
    if "trained_on" in kept:
        pictures = kept["trained_on"][:SHEET_PICTURES]
        kept["trained_on"] = np.stack(
            [resized(picture, min(SHEET_SIZE, len(picture))) for picture in pictures]
        )
    np.savez(folder / EXHIBITS_FILE, allow_pickle=False, **kept)


def _plain_samples(data: FoldData) -> dict[str, NDArray[Any]]:
    """For a method that does not say what it trained on. A clip is shown by its middle frame."""
    dataset, train = data.dataset, data.fold.parts["train"]
    indices = train[evenly_spaced(len(train), SHEET_PICTURES)].tolist()
    arrays = [dataset.inputs.read(index, SHEET_SIZE) for index in indices]
    if arrays[0].dtype != np.uint8:
        return {}
    pictures = [resized(array[len(array) // 2] if array.ndim == 4 else array, SHEET_SIZE) for array in arrays]
    labels = [dataset.classes.index(dataset.samples[index].label) for index in indices]
    return {"trained_on": np.stack(pictures), "trained_on_labels": np.array(labels)}
