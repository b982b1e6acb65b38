"""What a run's folds have given so far. A stopped run takes them up again."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from bench.atomic import atomic_file, flush_below
from bench.data.dataset import Part
from bench.evaluation.predictions import Prediction
from bench.experiment.exhibits import Exhibits
from bench.experiment.record import FitRecord
from bench.experiment.robustness import ChangedPrediction


class FoldResult(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    fit: FitRecord
    rows: dict[Part, list[Prediction]]
    changed: list[ChangedPrediction]
    by_shortcut: list[Prediction]
    latency_ms: float | None
    seconds: dict[str, float]
    """By the run's phases."""
    peak_bytes: int

    def keep(self, path: Path, exhibits: Exhibits, model: Path) -> None:
        """The file is written last, so that it vouches for the rest."""
        flush_below(model)
        with atomic_file(path.with_suffix(".npz")) as file:
            np.savez(file, allow_pickle=False, **exhibits)
        with atomic_file(path) as file:
            file.write(self.model_dump_json().encode())


def kept_result(path: Path) -> tuple[FoldResult, Exhibits] | None:
    try:
        return FoldResult.model_validate_json(path.read_bytes()), dict(np.load(path.with_suffix(".npz")))
    except (OSError, ValidationError):
        return None
