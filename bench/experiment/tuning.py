"""Tune a model on one fold's validation data. Each trial is kept as it ends, so a stopped search goes on."""

import gc
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from bench.atomic import atomic_folder
from bench.console import error_console
from bench.digest import value_digest
from bench.errors import DivergedError, UserError
from bench.evaluation.metrics import metrics
from bench.experiment.config import Config
from bench.experiment.fitting import Fit
from bench.experiment.folds import FoldData
from bench.experiment.mistakes import invalid_values
from bench.experiment.record import EXHIBITS_FILE, SearchRecord, TrialRecord
from bench.methods.base import FitReport
from bench.methods.stored import load_method, read_blueprint, save_method
from bench.search.settings import SearchSettings

TRIAL_FILE = "trial.json"


class KeptTrial(BaseModel):
    trial: TrialRecord
    report: dict[str, Any] = {}


@dataclass
class Tuning:
    config: Config
    search: SearchSettings
    data: FoldData
    fit: Callable[[dict[str, Any]], Fit]
    """Of a candidate's values."""
    folder: Path
    """Holds a folder for each finished trial. Only the best so far keeps its model."""
    kept: list[KeptTrial] = field(default_factory=list)
    best: int | None = None
    earlier_seconds: float = 0
    """What the trials of stopped attempts took."""

    def best_fit(self) -> Fit:
        if not len(self.data.fold.parts["val"]):
            raise UserError(
                "A search needs validation data, and this protocol keeps none. Use protocol=strict."
            )
        # Optuna is slow to import, and only a search needs it.
        from bench.search.study import explore

        explore(self.search, self.config.space, self.config.seed, self._score)
        if self.best is None:
            shutil.rmtree(self.folder)
            raise UserError(
                f"All {len(self.kept)} candidates failed. The first: {self.kept[0].trial.failure}"
            )
        winner = self.kept[self.best]
        model = self._folder_of(winner.trial.values) / "model"
        report = FitReport(**winner.report, exhibits=dict(np.load(model / EXHIBITS_FILE)))
        record = SearchRecord(
            fitness=self.search.fitness, best=self.best, trials=[kept.trial for kept in self.kept]
        )
        method = load_method(model, device=self.config.device, trust_code=True)  # this very config wrote it
        return Fit(method, read_blueprint(model), report, record)

    def _score(self, values: dict[str, Any]) -> float | None:
        folder = self._folder_of(values)
        resumed = (folder / TRIAL_FILE).is_file()
        if not resumed:
            with atomic_folder(folder) as staged:
                (staged / TRIAL_FILE).write_text(
                    self._train(values, staged).model_dump_json(), encoding="utf-8"
                )
            gc.collect()  # a Trainer and its module refer to each other
        self.kept.append(KeptTrial.model_validate_json((folder / TRIAL_FILE).read_bytes()))
        trial = self.kept[-1].trial
        self.earlier_seconds += resumed * trial.seconds
        if self._beats_the_best(trial.score):
            if self.best is not None:
                shutil.rmtree(
                    self._folder_of(self.kept[self.best].trial.values) / "model", ignore_errors=True
                )
            self.best = len(self.kept) - 1
        outcome = trial.failure if trial.score is None else f"{self.search.fitness} {trial.score:.2%}"
        chosen = " ".join(f"{name}={value}" for name, value in values.items())
        line = f"  {len(self.kept)}/{self.search.trials} {chosen}: {outcome}{' (resumed)' * resumed}"
        error_console.print(line, style="dim")
        return trial.score

    def _train(self, values: dict[str, Any], folder: Path) -> KeptTrial:
        started = time.perf_counter()
        try:
            fit = self.fit(values)
            scores = metrics(self.data.predictions(fit.method, "val"))
        except (DivergedError, ValidationError) as error:
            cause = invalid_values(error) if isinstance(error, ValidationError) else str(error)
            return KeptTrial(
                trial=TrialRecord(values=values, failure=cause, seconds=time.perf_counter() - started)
            )
        score = scores[self.search.fitness if self.search.fitness in scores else "iou"]
        if self._beats_the_best(score):
            save_method(fit.method, fit.blueprint, folder / "model")
            np.savez(folder / "model" / EXHIBITS_FILE, allow_pickle=False, **fit.report.exhibits)
        trial = TrialRecord(values=values, score=score, seconds=time.perf_counter() - started)
        return KeptTrial(
            trial=trial, report={key: value for key, value in vars(fit.report).items() if key != "exhibits"}
        )

    def _beats_the_best(self, score: float | None) -> bool:
        """A tie keeps the earlier."""
        best = None if self.best is None else self.kept[self.best].trial.score
        return score is not None and (best is None or score > best)

    def _folder_of(self, values: dict[str, Any]) -> Path:
        return self.folder / value_digest(values)[:16]
