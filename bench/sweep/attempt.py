"""One try at one job, wherever a launcher runs it. It imports no torch."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from bench.atomic import atomic_file
from bench.experiment.job import unfinished_folder
from bench.sweep.failures import Failure, failure_file, failure_of, forget_failure
from bench.sweep.progress import tell
from bench.sweep.team import SweepStoppedError, perform
from bench.sweep.tickets import News, Order, Ticket, Word, ticket_file
from bench.sweep.tracking import tracked
from bench.sweep.work import obey


def attempt(sweep: Path, numbers: list[int], _: DictConfig) -> News:
    """The task function that Hydra's launchers are given."""
    number = numbers[HydraConfig.get().job.num]
    try:
        ticket = Ticket.model_validate_json(ticket_file(sweep, number).read_bytes())
        with FileLock(ticket.lock_file, blocking=False):
            news = _locked_attempt(ticket)
            if news.status != "failed":
                with suppress(OSError):
                    ticket.lock_file.unlink()  # whoever locks it next finds the record
    except Timeout:
        news = News(number=number, status="busy")
    except (OSError, SweepStoppedError) as error:
        unseen = f"A worker cannot see {sweep.parent}. output_dir must be one folder that all machines share."
        failure = failure_of(error) if sweep.is_dir() else Failure(cause="refused", message=unseen)
        news = News(number=number, status="failed", failure=failure)
    tell(sweep, news)
    return news


def _locked_attempt(ticket: Ticket) -> News:
    if ticket.record():
        return News(number=ticket.number, status="reused")
    tell(ticket.sweep, News(number=ticket.number, status="started"))
    if ticket.replaces:
        shutil.rmtree(unfinished_folder(ticket.folder), ignore_errors=True)
    with tracked(ticket) as tracker:
        in_process = os.environ.get("BENCH_IN_PROCESS") == "1" and ticket.processes == 1
        tracker.failure = failure = (_perform_here if in_process else perform)(ticket, tracker.hear)
    if failure:
        _keep(failure, ticket)
        return News(number=ticket.number, status="failed", failure=failure)
    forget_failure(ticket.folder)
    return News(number=ticket.number, status="done")


def _perform_here(ticket: Ticket, hear: Callable[[Word], None]) -> Failure | None:
    """For a debugger."""
    failures = []

    def say(word: Word) -> None:
        hear(word)
        failures.append(word.failure)

    obey(Order(ticket=ticket), say)
    return failures[-1]


def _keep(failure: Failure, ticket: Ticket) -> None:
    if failure.cause == "diverged":  # its checkpoint may hold the numbers that are to blame
        shutil.rmtree(unfinished_folder(ticket.folder), ignore_errors=True)
    failure.command = ticket.command
    # On a full disk, the command still prints it.
    with suppress(OSError), atomic_file(failure_file(ticket.folder)) as file:
        file.write(failure.model_dump_json(indent=2).encode())
