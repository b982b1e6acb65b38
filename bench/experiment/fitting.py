"""Fit one config on one fold."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bench.digest import value_digest
from bench.experiment.config import Config
from bench.experiment.fitted import segmenter_in
from bench.experiment.folds import FoldData
from bench.experiment.job import Job, unfinished_folder
from bench.experiment.record import SearchRecord
from bench.methods.base import FitReport, Method
from bench.methods.settings import Setup
from bench.methods.stored import Blueprint
from bench.training.stage import Stage, on_stage

TOLD_TO_A_METHOD = ("seed", "sizes", "preprocess", "augmentation", "optimizer", "precision")
NO_AUGMENTATION = {"name": "none", "_target_": "bench.augment.policy.Unchanged"}


@dataclass(frozen=True)
class Fit:
    method: Method
    blueprint: Blueprint
    report: FitReport
    search: SearchRecord | None = None


class Observer:
    """Told what a run is doing. Fits are numbered as the job's folds are."""

    def fit_starts(self, number: int, values: Mapping[str, Any] | None) -> None:
        """`values` are those of a search's candidate."""

    def validated(self, number: int, row: dict[str, float]) -> None:
        """Not called for a search's candidates."""


@dataclass
class Fitter:
    """Fits a job's folds, each from its last checkpoint."""

    job: Job
    observer: Observer = field(default_factory=Observer)
    rank: int = 0
    earlier_seconds: float = 0
    """What stopped attempts had spent on the work that was resumed."""

    def data(self, number: int) -> FoldData:
        job = self.job
        return FoldData(job.data.dataset, job.data.folds[number], job.config.augmentation, job.segmenter)

    def fit(self, number: int, values: Mapping[str, Any] | None = None) -> Fit:
        config = self.job.config if values is None else self.job.config.candidate(values)
        folder = unfinished_folder(self.job.folder) / f"checkpoints-{value_digest([number, values])[:16]}"
        for earlier in set(folder.parent.glob("checkpoints-*")) - {folder} if self.rank == 0 else ():
            shutil.rmtree(earlier)
        stage = Stage(folder, config.checkpoint_every, rank=self.rank, processes=config.processes)
        if values is None:
            stage.on_validation = partial(self.observer.validated, number)
        self.observer.fit_starts(number, values)
        with on_stage(stage):
            fit = fit_once(config, self.data(number))
        self.earlier_seconds += stage.earlier_seconds
        return fit


def fit_once(config: Config, data: FoldData) -> Fit:
    effective = config.effective()
    told = {key: effective[key] for key in TOLD_TO_A_METHOD}
    if data.fold.views:
        told["augmentation"] = NO_AUGMENTATION  # the protocol has drawn the copies
    setup = Setup(kind=config.task.kind, classes=data.classes, **told)
    blueprint = Blueprint(method=config.model.method, setup=setup)
    method = blueprint.build(config.device)
    if data.segmenter:
        method.segmenter_folder = segmenter_in(data.segmenter.folder)
        method.trust_code = data.segmenter.is_planned
    return Fit(method, blueprint, method.fit(data.examples("train"), data.examples("val")))
