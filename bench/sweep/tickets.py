"""What passes between the command, an attempt and its workers. All of it is JSON."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from bench.experiment.config import WandbSettings
from bench.experiment.record import Record, finished_record
from bench.sweep.failures import Failure


class Ticket(BaseModel):
    """A worker plans the job again from its overrides, so it needs no copy of the command's objects."""

    sweep: Path
    """The folder that holds the tickets for as long as the sweep is wanted."""
    number: int
    overrides: tuple[str, ...]
    config_dir: Path | None
    working_folder: Path
    folder: Path
    command: str
    recipe: dict[str, Any]
    replaces: datetime | None
    """When the record that `force=true` is to replace was finished."""
    processes: int
    threads: int | Literal["all", "allotted"]
    """`allotted` is what a cluster gives the job."""
    wandb: WandbSettings | None

    @property
    def lock_file(self) -> Path:
        return lock_file(self.folder)

    def record(self) -> Record | None:
        """Once the job is done."""
        record = finished_record(self.folder)
        return record if record and record.finished != self.replaces else None


def lock_file(run_folder: Path) -> Path:
    return run_folder.with_name(f".{run_folder.name}.lock")


def ticket_file(sweep: Path, number: int) -> Path:
    return sweep / f"{number}.ticket"


class News(BaseModel):
    """From an attempt to the command."""

    number: int
    status: Literal["started", "done", "reused", "failed", "busy"]
    """`busy`: another process holds the job."""
    failure: Failure | None = None


class Order(BaseModel):
    """From an attempt to a worker: a whole job for the first process, and single fits for the others."""

    ticket: Ticket
    rank: int = 0
    meeting_file: Path | None = None
    fit: int | None = None
    values: dict[str, Any] | None = None


class Word(BaseModel):
    """From a worker to its attempt."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    kind: Literal["fit", "row", "end"]
    fit: int = 0
    values: dict[str, Any] | None = None
    failure: Failure | None = None
