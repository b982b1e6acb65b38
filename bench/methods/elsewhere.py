"""Entries that were not fitted in this run: a file of predictions, and another run's model."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.csv_files import as_typed
from bench.data.masks import read_marks
from bench.data.spelling import folded
from bench.data.tables import TableRow, read_table
from bench.errors import UserError, did_you_mean
from bench.evaluation.predictions import SCORE
from bench.methods.base import Answer, Examples, FitReport, GivenAnswers, Inputs, Method
from bench.methods.settings import Device, ExternalSettings, FittedSettings, Setup
from bench.predict.model import Model

MOST_NAMED = 5


class Unkept(Method):
    def save(self, folder: Path) -> None:
        """The model is not ours to keep."""

    def load(self, folder: Path) -> None:
        raise UserError("This run scored a model from elsewhere, and holds none. Use that model itself.")


class External(Unkept, GivenAnswers):
    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        super().__init__(setup, device)
        self.settings = ExternalSettings(**arguments)
        self.path = Path(self.settings.predictions)

    def fit(self, train: Examples, val: Examples) -> FitReport:
        return FitReport()

    def predict(self, inputs: Inputs) -> Iterable[NDArray[Any]]:
        raise UserError("model=external has answers for the test samples alone.")

    def answers_for(self, ids: Sequence[str], fold: int) -> Iterator[Answer]:
        if self.settings.split:
            _check_split(Path(self.settings.split), ids, fold)
        columns = [SCORE + name for name in self.setup.classes]
        has_columns = len(set(map(str.casefold, columns))) == len(columns)
        rows = _rows_of(self.path, ids, fold, "prediction", columns * has_columns)
        if missing := [name for name in ids if name not in rows]:
            raise UserError(
                f"{self.path} has no prediction for {len(missing)} of the {len(ids)} test samples, such as "
                f"{', '.join(missing[:MOST_NAMED])}. Give the task, data and protocol of the run "
                "whose split.csv you used."
            )
        for name in ids:
            first, *others = rows[name]
            if differing := [row for row in others if row.cells["prediction"] != first.cells["prediction"]]:
                raise UserError(
                    f"{self.path}, lines {first.line} and {differing[0].line}: two answers for {name}."
                )
            yield Answer(self._mask(first) if self.setup.kind == "mask" else self._scores(first, columns))

    def _mask(self, row: TableRow) -> NDArray[np.float32]:
        return read_marks(self.path.parent / row.cells["prediction"].replace("\\", "/")).astype(np.float32)

    def _scores(self, row: TableRow, columns: Sequence[str]) -> NDArray[np.float64]:
        """Those of the row, or else 1 for its answer."""
        [answer] = as_typed([row.cells["prediction"]])
        classes = self.setup.classes
        where = f"{self.path}, line {row.line}"
        alike = [name for name in classes if name == answer] or [
            name for name in classes if folded(name) == folded(answer)
        ]
        if len(alike) != 1:
            raise UserError(f"{where}: '{answer}' is not a class. {did_you_mean(answer, classes)}")
        is_answer = np.array(classes) == alike[0]
        if not all(cells := [row.cells.get(column, "") for column in columns]):
            return np.asarray(is_answer, np.float64)
        try:
            scores = np.array([float(cell.replace(",", ".")) for cell in cells])
        except ValueError as error:
            raise UserError(f"{where}: a score is not a number.") from error
        if scores[is_answer] < scores.max():
            raise UserError(f"{where}: '{answer}' does not have the highest score.")
        return np.where(is_answer, np.nextafter(scores, np.inf), scores)  # so that it wins a tie


def _rows_of(
    path: Path, ids: Sequence[str], fold: int, column: str, optional: Sequence[str] = ()
) -> dict[str, list[TableRow]]:
    """The fold's rows for each of the ids. A row may have folders in front of its id."""
    wanted, found = {folded(name): name for name in ids}, dict[str, list[TableRow]]()
    exact = set(ids)
    for row in read_table(path, ["id", column], ["fold", *optional]):
        [typed] = as_typed([row.cells["id"]])
        parts = folded(typed).replace("\\", "/").split("/")
        endings = (wanted.get("/".join(parts[start:])) for start in range(len(parts)))
        name = typed if typed in exact else next(filter(None, endings), None)
        if name and row.cells["fold"] in ("", str(fold)):
            found.setdefault(name, []).append(row)
    return found


def _check_split(path: Path, ids: Sequence[str], fold: int) -> None:
    rows = _rows_of(path, ids, fold, "split")
    if others := [
        name for name in ids if {folded(row.cells["split"]) for row in rows.get(name, ())} != {"test"}
    ]:
        raise UserError(
            f"{path} is another split: {len(others)} of this run's test samples are not in its test part, "
            f"such as {others[0]}. Give the task, data, protocol and split.* of the run that wrote it."
        )


class Fitted(Unkept):
    """The planner has checked that the model knows all of the classes."""

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        super().__init__(setup, device)
        settings = FittedSettings(**arguments)
        self.model = Model(settings.run, device=device, trust_code=settings.trust_code)

    def fit(self, train: Examples, val: Examples) -> FitReport:
        record = self.model.record
        details = {"fitted_run": record.id, "fitted_model": record.model, "fitted_on": record.data.name}
        return FitReport(record.fits[0].parameters, details=details)

    def predict(self, inputs: Inputs) -> Iterable[NDArray[Any]]:
        if self.setup.kind == "mask":
            return self.model.scores(inputs)
        own = [folded(name) for name in self.model.classes]
        same = self.model.classes == self.setup.classes
        order = list(range(len(own))) if same else [own.index(folded(name)) for name in self.setup.classes]
        return (scores[order] for scores in self.model.scores(inputs))
