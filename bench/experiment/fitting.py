"""Fit one config on one fold."""

from dataclasses import dataclass

from bench.experiment.config import Config
from bench.experiment.fitted import segmenter_in
from bench.experiment.folds import FoldData
from bench.experiment.record import SearchRecord
from bench.methods.base import FitReport, Method
from bench.methods.settings import Setup
from bench.methods.stored import Blueprint

TOLD_TO_A_METHOD = ("seed", "sizes", "preprocess", "augmentation", "optimizer", "precision")
NO_AUGMENTATION = {"name": "none", "_target_": "bench.augment.policy.Unchanged"}


@dataclass(frozen=True)
class Fit:
    method: Method
    blueprint: Blueprint
    report: FitReport
    search: SearchRecord | None = None


def fit_once(config: Config, data: FoldData) -> Fit:
    effective = config.effective()
    told = {key: effective[key] for key in TOLD_TO_A_METHOD}
    if data.fold.views:
        told["augmentation"] = NO_AUGMENTATION  # the protocol has drawn the copies
    setup = Setup(kind=config.task.kind, classes=data.classes, **told)
    blueprint = Blueprint(method=config.model.method, setup=setup)
    method = blueprint.build(config.device)
    if data.segmenter:
        method.segmenter_folder, method.trust_code = (
            segmenter_in(data.segmenter.folder),
            data.segmenter.is_planned,
        )
    return Fit(method, blueprint, method.fit(data.examples("train"), data.examples("val")))
