"""record.json: all that a report may say about a run."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from bench.errors import UserError
from bench.evaluation.calibration import Calibration
from bench.evaluation.predictions import PREDICTIONS_FILE

RECORD_FILE = "record.json"
EXHIBITS_FILE = "exhibits.npz"


class DataRecord(BaseModel):
    name: str
    digest: str
    synthetic: bool
    credit: str
    classes: tuple[str, ...]
    remark: str = ""
    left_out: dict[str, int] = {}
    """Files, by what was wrong with them."""


class SegmenterRecord(BaseModel):
    id: str
    model: str
    data: str
    f1: float


class ShortcutRecord(BaseModel):
    model: str
    accuracy: float


class SplitRecord(BaseModel):
    digest: str
    samples: dict[str, int]
    groups: dict[str, int]


class CodeRecord(BaseModel):
    version: str
    digest: str


class TrialRecord(BaseModel):
    values: dict[str, Any]
    score: float | None = None
    failure: str | None = None
    seconds: float


class SearchRecord(BaseModel):
    fitness: str
    best: int
    """The index of the trial whose model was kept."""
    trials: list[TrialRecord]


class FitRecord(BaseModel):
    fold: int
    subset: str
    folder: str
    """Of the fitted model, inside the run's folder."""
    parameters: int | None
    history: list[dict[str, float]]
    details: dict[str, Any]
    search: SearchRecord | None = None
    seconds: dict[str, float] = {}
    """Of fitting and testing, by the method's own phases."""
    calibration: Calibration | None = None


class Record(BaseModel):
    format: Literal[1] = 1
    id: str
    finished: datetime
    command: str
    task: str
    model: str
    augmentation: str | None
    optimizer: str | None
    preprocess: str | None = None
    search: str | None = None
    protocol: str
    budget: str | None
    seed: int
    data: DataRecord
    split: SplitRecord
    headline: Literal["accuracy", "iou"]
    metrics: dict[str, dict[str, float]]
    """For train, val and test."""
    interval: tuple[float, float]
    """95%, for the headline metric on the test part."""
    per_class: dict[str, dict[str, float]]
    robustness: dict[str, list[float]] = {}
    """Accuracy on test photos, for each change and each of its levels."""
    segmenter: SegmenterRecord | None = None
    shortcut: ShortcutRecord | None = None
    fits: list[FitRecord]
    config: dict[str, Any]
    code: CodeRecord
    libraries: dict[str, str]
    hardware: dict[str, str | int]
    timings: dict[str, float]
    """Seconds."""
    peak_memory_mb: float
    latency_ms: float | None = None
    """From one test sample's file to its answer."""

    def write(self, folder: Path) -> None:
        (folder / RECORD_FILE).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def read_record(folder: Path) -> Record:
    path = folder / RECORD_FILE
    try:
        return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "file"
        raise UserError(f"{path} is damaged, or from a later version ({where}: {problem['msg']}).") from error


def finished_record(folder: Path) -> Record | None:
    """The record, if the run that it describes is all there."""
    try:
        record = read_record(folder)
    except (OSError, UserError):
        return None
    outputs = [PREDICTIONS_FILE, *(fit.folder for fit in record.fits)]
    return record if all((folder / name).exists() for name in outputs) else None
