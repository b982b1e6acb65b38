"""One row a scored sample: the contents of predictions.csv."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bench.csv_files import write_csv

PREDICTIONS_FILE = "predictions.csv"
COLUMNS = ("id", "label", "prediction", "group", "fold", "view", "subset")
PIXEL_COLUMNS = ("tp", "fp", "fn", "tn")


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
    """`score:<class>` for each class, or a mask's counts of pixels: tp, fp, fn, tn."""

    @property
    def is_mask(self) -> bool:
        return "tp" in self.scores


def write_predictions(rows: Sequence[Prediction], folder: Path) -> None:
    cells = ([*(getattr(row, column) for column in COLUMNS), *row.scores.values()] for row in rows)
    write_csv(folder / PREDICTIONS_FILE, [*COLUMNS, *rows[0].scores], cells)


def read_predictions(folder: Path) -> list[Prediction]:
    with (folder / PREDICTIONS_FILE).open(newline="", encoding="utf-8") as file:
        return [
            Prediction(
                row["id"],
                row["label"],
                row["prediction"],
                row["group"],
                int(row["fold"]),
                int(row["view"]),
                row["subset"],
                {column: float(value) for column, value in row.items() if column not in COLUMNS},
            )
            for row in csv.DictReader(file)
        ]
