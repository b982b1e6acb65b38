"""Runs on disk, read into as little as a report needs."""

import csv
import os
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.csv_files import as_typed, read_columns
from bench.errors import UserError
from bench.evaluation.predictions import PREDICTIONS_FILE, ROBUSTNESS_FILE, UNKNOWN, Prediction
from bench.evaluation.tally import Tally, units_of
from bench.experiment.record import RECORD_FILE, Record, read_record
from bench.speed.record import speed_files_in

Column = tuple[str, ...]
DAMAGE = (KeyError, IndexError, TypeError, ValueError, EOFError, csv.Error, zlib.error, OSError)


@dataclass(frozen=True)
class Tested:
    """The test samples, which all runs on a split share."""

    rows: list[Prediction]
    """With no answers."""
    names: list[str]
    """Of the classes, and then any other answer."""
    labels: NDArray[np.int64]
    units: NDArray[np.int64]
    key: int
    """The same for the same samples."""

    def numbered(self, names: Iterable[str]) -> NDArray[np.int64]:
        number_of = {name: number for number, name in enumerate(self.names)}
        return np.array([number_of[name] for name in names], np.int64)


@dataclass(frozen=True)
class Run:
    record: Record
    folder: Path
    tested: Tested
    answers: NDArray[np.int64]
    """Indices into `tested.names`. A segmenter has none."""
    tally: Tally

    @property
    def predictions(self) -> list[Prediction]:
        """Without scores."""
        pairs = zip(self.tested.rows, self.answers, strict=True)
        return [replace(row, prediction=self.tested.names[answer]) for row, answer in pairs]

    @cached_property
    def changed(self) -> dict[str, Tally]:
        """On the changed photos of `robustness=true`, for each change."""
        path = self.folder / ROBUSTNESS_FILE
        try:
            table = {name: np.array(cells) for name, cells in read_columns(path).items()}
            units = np.unique(table["group"], return_inverse=True)[1]
            hits = table["label"] == table["prediction"]
            chosen = {change: table["change"] == change for change in self.record.robustness}
            return {
                name: Tally.by_unit(units[own], hits[own], np.ones(own.sum())) for name, own in chosen.items()
            }
        except DAMAGE as error:
            raise UserError(f"{path} is damaged or missing ({error!r}).") from error


def read_runs(roots: Iterable[Path]) -> tuple[list[Run], list[str]]:
    """Every run at or below the folders, once each, and what is wrong with those that cannot be read."""
    runs: dict[str, Run] = {}
    problems = []
    for root in roots:
        if not root.is_dir():
            raise UserError(f"{root} is not a folder. Run an experiment first: python -m bench task=mudra")
        for folder, children, files in os.walk(root):
            children[:] = sorted(child for child in children if not child.startswith("."))
            if RECORD_FILE in files:
                children.clear()
                try:
                    run = read_run(Path(folder))
                    runs.setdefault(run.record.id, run)
                except (UserError, OSError) as error:
                    problems.append(str(error))
    return list(runs.values()), problems


def read_some_runs(roots: Sequence[Path]) -> tuple[list[Run], list[str]]:
    """As `read_runs`. To find neither a run nor a timing is a mistake."""
    runs, problems = read_runs(roots)
    if not runs and not problems and not speed_files_in(roots):
        raise UserError(f"There is no run in {', '.join(map(str, roots))}. Try: python -m bench task=mudra")
    return runs, problems


def read_run(folder: Path) -> Run:
    record, path = read_record(folder), folder / PREDICTIONS_FILE
    _check_whole(record, folder)
    try:
        table = read_columns(path)
        tested = _tested(record.data.classes, *(table[name] for name in ("id", "label", "group", "subset")))
        if record.headline == "iou":
            hits, extra, missed = (np.array(table[name], float) for name in ("tp", "fp", "fn"))
            answers, trials = np.empty(0, np.int64), hits + extra + missed
        else:
            answers = tested.numbered(as_typed(table["prediction"]))
            hits, trials = (answers == tested.labels).astype(float), np.ones(len(answers))
        tally = Tally.by_unit(tested.units, hits, trials)
    except DAMAGE as error:
        raise UserError(f"{path} is damaged or missing ({error!r}).") from error
    if tally.samples != record.split.samples["test"]:
        raise UserError(
            f"{path} is damaged: {tally.samples} rows for {record.split.samples['test']} samples."
        )
    if abs(tally.score - (stated := record.metrics["test"][record.headline])) > 1e-6:
        raise UserError(
            f"{path} scores {tally.score:.2%}, but {RECORD_FILE} says {stated:.2%}. One was changed."
        )
    run = Run(record, folder, tested, answers, tally)
    _ = record.robustness and run.changed
    return run


def _check_whole(record: Record, folder: Path) -> None:
    """The schema leaves these open."""
    needed = {
        "metrics.test": {record.headline, "precision", "recall", "f1"}
        <= record.metrics.get("test", {}).keys(),
        "metrics": all(record.headline in scores for scores in record.metrics.values()),
        "timings": {"fit", "predict_test"} <= record.timings.keys(),
        "split": "test" in record.split.samples and "test" in record.split.groups,
        "config": all(isinstance(record.config.get(key), dict) for key in ("task", "model", "protocol")),
        "fits": bool(record.fits),
    }
    if lacking := [name for name, is_there in needed.items() if not is_there]:
        raise UserError(f"{folder / RECORD_FILE} is damaged: {lacking[0]} is not whole.")


@lru_cache(maxsize=32)
def _tested(classes: Column, ids: Column, labels: Column, groups: Column, subsets: Column) -> Tested:
    columns = zip(*map(as_typed, (ids, labels, groups, subsets)), strict=True)
    rows = [Prediction(name, label, "", group, subset=subset) for name, label, group, subset in columns]
    tested = Tested(
        rows, [*classes, UNKNOWN], np.empty(0, np.int64), units_of(rows), hash((ids, labels, groups))
    )
    return replace(tested, labels=tested.numbered(row.label for row in rows))
