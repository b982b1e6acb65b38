"""Runs on disk, gathered into entries: one recipe on one split, over its seeds."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from bench.digest import value_digest
from bench.errors import UserError
from bench.evaluation.intervals import headline_interval
from bench.evaluation.predictions import PREDICTIONS_FILE, Prediction, read_predictions
from bench.experiment.record import RECORD_FILE, Record, read_record


@dataclass(frozen=True)
class Run:
    record: Record
    predictions: list[Prediction]


@dataclass(frozen=True)
class Entry:
    runs: tuple[Run, ...]
    outdated: bool
    """Whether the same recipe was run later, on other code."""

    @property
    def record(self) -> Record:
        """For what the seeds have in common."""
        return self.runs[0].record

    def mean(self, part: str, metric: str | None = None) -> float:
        return fmean(run.record.metrics[part][metric or self.record.headline] for run in self.runs)

    def recipe_without(self, key: str) -> str:
        return value_digest({**self.record.config, "seed": None, key: None})

    def is_like(self, other: "Entry", but_for: str) -> bool:
        return self.board == other.board and self.recipe_without(but_for) == other.recipe_without(but_for)

    @property
    def board(self) -> tuple[bool, str, str, str]:
        """Entries rank together where this is the same."""
        data = self.record.data
        return data.synthetic, data.name, data.digest, self.record.split.digest

    @property
    def is_cut_down(self) -> bool:
        """Whether it learnt from fewer recordings than it could have, for a curve."""
        return bool(self.record.config["protocol"].get("enrolled"))

    @cached_property
    def interval(self) -> tuple[float, float]:
        return headline_interval([run.predictions for run in self.runs])

    @property
    def fit_seconds(self) -> float:
        return fmean(run.record.timings["fit"] for run in self.runs)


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
                    run = _read_run(Path(folder))
                    runs.setdefault(run.record.id, run)
                except (UserError, OSError) as error:
                    problems.append(str(error))
    return list(runs.values()), problems


def gather(runs: Sequence[Run]) -> list[Entry]:
    """Seeds are averaged only where the config, the data, the split and the code all agree."""
    by_recipe: dict[str, dict[str, list[Run]]] = {}
    for run in sorted(runs, key=lambda run: (run.record.seed, run.record.id)):
        record = run.record
        recipe = value_digest([{**record.config, "seed": None}, record.data.digest, record.split.digest])
        by_recipe.setdefault(recipe, {}).setdefault(record.code.digest, []).append(run)
    entries = []
    for by_code in by_recipe.values():
        latest = max(by_code.values(), key=lambda seeds: max(run.record.finished for run in seeds))
        entries += [Entry(tuple(seeds), outdated=seeds is not latest) for seeds in by_code.values()]
    return entries


def _read_run(folder: Path) -> Run:
    record, path = read_record(folder), folder / PREDICTIONS_FILE
    try:
        predictions = read_predictions(folder)
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is damaged ({error!r}).") from error
    if len(predictions) != record.split.samples["test"]:
        raise UserError(
            f"{path} is damaged: {len(predictions)} rows for {record.split.samples['test']} samples."
        )
    return Run(record, predictions)
