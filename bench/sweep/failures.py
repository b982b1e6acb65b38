"""Why a job has no record. That is kept in `<output_dir>/failed/` until it has one."""

import signal
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from bench.errors import DivergedError, UserError, causes, disk_problem

Cause = Literal["refused", "diverged", "out of memory", "cannot write", "killed", "error"]

LESS_MEMORY = "Lower the budget's batch_size or image_size, or run fewer jobs at once."


class Failure(BaseModel):
    format: Literal[1] = 1
    cause: Cause
    message: str
    traceback: str = ""
    command: str = ""
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))


def failure_file(run_folder: Path) -> Path:
    return run_folder.parent / "failed" / f"{run_folder.name}.json"


def forget_failure(run_folder: Path) -> None:
    with suppress(OSError):
        failure_file(run_folder).unlink()
        failure_file(run_folder).parent.rmdir()


def failure_of(error: Exception) -> Failure:
    if problem := disk_problem(error):
        return Failure(cause="cannot write", message=problem)
    for cause in causes(error):
        # PyTorch has a class for it on a GPU, and only a message on a CPU.
        if "MemoryError" in type(cause).__name__ or "can't allocate memory" in str(cause):
            return Failure(cause="out of memory", message=f"Out of memory. {LESS_MEMORY}\n{cause}".strip())
    if isinstance(error, UserError | OSError):
        return Failure(
            cause="diverged" if isinstance(error, DivergedError) else "refused", message=str(error)
        )
    return Failure(cause="error", message=repr(error), traceback="".join(traceback.format_exception(error)))


def death(status: int) -> Failure:
    """Of a worker that ended without a word."""
    if status >= 0:
        return Failure(cause="killed", message=f"Its process ended early, with status {status}.")
    name = signal.Signals(-status).name
    advice = f" The system does that when memory runs out. {LESS_MEMORY}" * (name == "SIGKILL")
    return Failure(cause="killed", message=f"Its process was killed by {name}.{advice}")
