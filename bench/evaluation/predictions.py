"""One row a scored sample: the contents of predictions.csv."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.csv_files import as_typed, read_columns, write_csv

PREDICTIONS_FILE = "predictions.csv"
ROBUSTNESS_FILE = "robustness.csv"
COLUMNS = ("id", "label", "prediction", "group", "fold", "view", "subset")
PIXEL_COLUMNS = ("tp", "fp", "fn", "tn")
SCORE = "score:"
"""What starts the name of a class's column."""
UNKNOWN = "(not enrolled)"
"""The right answer for a person whom the model was never shown."""


@dataclass(frozen=True)
class Prediction:
    id: str
    label: str
    prediction: str
    group: str
    fold: int = 0
    view: int = 0
    """Which augmented copy; 0 is the sample itself."""
    subset: str = ""
    scores: dict[str, float] = field(default_factory=dict)
    """`score:<class>` for each class, or a mask's counts of pixels: tp, fp, fn, tn.

    A method that decides frame by frame adds `frames` and `frames_right`.
    """

    @property
    def is_mask(self) -> bool:
        return "tp" in self.scores


def score_table(rows: Sequence[Prediction]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Two (samples, classes) arrays: the scores, and whether each is that of the sample's own class."""
    columns = [column for column in rows[0].scores if column.startswith(SCORE)]
    scores = np.array([[row.scores[column] for column in columns] for row in rows])
    return scores, np.array([[SCORE + row.label] for row in rows]) == np.array(columns, str)


def write_predictions(rows: Sequence[Prediction], folder: Path) -> None:
    cells = ([*(getattr(row, column) for column in COLUMNS), *row.scores.values()] for row in rows)
    write_csv(folder / PREDICTIONS_FILE, [*COLUMNS, *rows[0].scores], cells)


def read_predictions(folder: Path) -> list[Prediction]:
    table = read_columns(folder / PREDICTIONS_FILE)
    named = {column: as_typed(table.pop(column)) for column in COLUMNS}
    scores = [dict(zip(table, map(float, row), strict=True)) for row in zip(*table.values(), strict=True)]
    return [
        Prediction(name, label, answer, group, int(fold), int(view), subset, scores[at] if scores else {})
        for at, (name, label, answer, group, fold, view, subset) in enumerate(
            zip(*named.values(), strict=True)
        )
    ]
