"""One Weights & Biases run for each attempt at a job.

The attempt holds it, and not the worker, so that it learns how the job really ended.
"""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from bench.console import error_console
from bench.evaluation.predictions import read_predictions
from bench.experiment.record import Record
from bench.figures import FIGURES_FOLDER
from bench.sweep.failures import Failure
from bench.sweep.tickets import Ticket, Word

TRACKED_FILE = "wandb-id.txt"
SECONDS_TO_CONNECT = 10
NOTHING_OF_THE_MACHINE: dict[str, Any] = {
    "console": "off",
    "disable_code": True,
    "disable_git": True,
    "save_code": False,
    "x_disable_meta": True,
    "x_disable_stats": True,
    "x_save_requirements": False,
    "host": "bench",
}


class Tracker:
    """It tracks nothing."""

    failure: Failure | None = None

    def hear(self, word: Word) -> None:
        """Of a worker."""


class WandbTracker(Tracker):
    def __init__(self, ticket: Ticket) -> None:
        os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
        import wandb

        assert ticket.wandb is not None
        self.ticket, self.settings, self.rows_logged = ticket, ticket.wandb, Counter[int]()
        self.run = wandb.init(
            project=self.settings.project,
            entity=self.settings.entity,
            group=self.settings.group,
            name=ticket.folder.name,
            job_type=ticket.recipe["task"]["name"],
            config=ticket.recipe,
            dir=ticket.folder.parent,
            reinit="create_new",
            settings=wandb.Settings(mode=_mode(), silent=True, **NOTHING_OF_THE_MACHINE),
        )

    def hear(self, word: Word) -> None:
        if word.kind == "row" and word.values:
            self._log_row(word.fit, word.values)

    def finish(self) -> None:
        record = self.ticket.record()
        try:
            if record:
                self._log_record(record)
            else:
                self.run.summary["failure"] = self.failure.cause if self.failure else "stopped"
        finally:
            self.run.finish(exit_code=0 if record else 1)
        if record:
            (self.ticket.folder / TRACKED_FILE).write_text(f"{self.run.id}\n")

    def _log_row(self, fit: int, row: dict[str, float]) -> None:
        prefix = f"fit{fit}/" if fit else ""
        if not self.rows_logged[fit] and "epoch" in row:
            for name in row.keys() - {"epoch"}:
                self.run.define_metric(prefix + name, step_metric=f"{prefix}epoch")
        self.run.log({prefix + name: value for name, value in row.items()})
        self.rows_logged[fit] += 1

    def _log_record(self, record: Record) -> None:
        import wandb

        for number, fit in enumerate(record.fits):
            for row in fit.history[self.rows_logged[number] :]:
                self._log_row(number, row)
        shown: dict[str, Any] = {}
        if record.headline == "accuracy":
            rows = read_predictions(self.ticket.folder)
            names = sorted(
                {*record.data.classes, *(name for row in rows for name in (row.label, row.prediction))}
            )
            shown["confusion"] = wandb.plot.confusion_matrix(
                y_true=[names.index(row.label) for row in rows],
                preds=[names.index(row.prediction) for row in rows],
                class_names=names,
            )
        for path in (
            sorted((self.ticket.folder / FIGURES_FOLDER).glob("*.png")) if self.settings.images else ()
        ):
            shown[f"figures/{path.stem}"] = wandb.Image(str(path))
        self.run.log(shown)
        scores = {
            f"{part}/{name}": value for part, own in record.metrics.items() for name, value in own.items()
        }
        low, high = record.interval
        self.run.summary.update(
            {
                **scores,
                "test/low": low,
                "test/high": high,
                "seconds": record.timings["total"],
                "id": record.id,
            }
        )


@contextmanager
def tracked(ticket: Ticket) -> Iterator[Tracker]:
    """W&B's own troubles cost no job."""
    tracker = Tracker()
    if ticket.wandb:
        with _only_a_warning():
            tracker = WandbTracker(ticket)
    try:
        yield tracker
    finally:
        if isinstance(tracker, WandbTracker):
            with _only_a_warning():
                tracker.finish()


def is_tracked(run_folder: Path) -> bool:
    return (run_folder / TRACKED_FILE).is_file()


@contextmanager
def _only_a_warning() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        error_console.print(f"W&B failed, and the next run of this line tries again: {error}", style="yellow")


@cache
def _mode() -> Any:
    import wandb

    if (chosen := os.environ.get("WANDB_MODE", "online")) != "online":
        return chosen
    answers: list[bool] = []

    def log_in() -> None:
        with suppress(Exception):
            answers.append(wandb.login(prompt=False, verify=True))

    # With no network, it would go on trying for minutes.
    trial = threading.Thread(target=log_in, daemon=True)
    trial.start()
    trial.join(SECONDS_TO_CONNECT)
    if any(answers):
        return "online"
    error_console.print("W&B has no key or no network, so it logs offline. Upload later with: wandb sync")
    return "offline"
