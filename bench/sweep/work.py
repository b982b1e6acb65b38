"""The process that imports torch and does jobs, one after another: `python -m bench.sweep.work`."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

from hydra.utils import get_object

from bench.code_digest import code_digest
from bench.errors import DivergedError, UserError
from bench.experiment.compose import Composer
from bench.experiment.job import Job, code_targets
from bench.experiment.plan import Planner
from bench.experiment.record import finished_record
from bench.figures import draw_figures
from bench.signals import exit_on_sigterm
from bench.sweep.failures import failure_of
from bench.sweep.tickets import Order, Ticket, Word

Say = Callable[[Word], None]


def obey(order: Order, say: Say) -> None:
    """A job ends with a word. So does a single fit, if it fails."""
    try:
        _work(order, say)
    except Exception as error:
        say(Word(kind="end", failure=failure_of(error)))
    else:
        if order.rank == 0:
            say(Word(kind="end"))


def _work(order: Order, say: Say) -> None:
    job = _job(order.ticket)
    # All of these import torch, which `_job` has loaded in the quickest way.
    from bench.experiment.fitting import Fitter, Observer
    from bench.experiment.run import run
    from bench.training.distributed import join_team
    from bench.training.hardware import release_memory

    class Speaker(Observer):
        def fit_starts(self, number: int, values: Mapping[str, Any] | None) -> None:
            say(Word(kind="fit", fit=number, values=None if values is None else dict(values)))

        def validated(self, number: int, row: dict[str, float]) -> None:
            say(Word(kind="row", fit=number, values=row))

    if order.meeting_file:
        join_team(order.meeting_file, order.rank, order.ticket.processes, job.config.device)
    if order.rank == 0:
        run(job, Speaker())
        draw_figures(job.folder)
    elif order.fit is not None:
        with suppress(DivergedError):  # the first process meets it too, and decides what follows
            Fitter(job, rank=order.rank).fit(order.fit, order.values)
    release_memory()


def _job(ticket: Ticket) -> Job:
    plan = _planner(ticket.sweep, ticket.config_dir).plan(ticket.overrides, multirun=False)
    [job] = plan.jobs
    if job.folder.name != ticket.folder.name or _import_code(code_targets(job.config)) != job.code_digest:
        raise UserError(
            plan.fallback
            or "The code, the libraries or the data here are not those that this run was planned with. "
            "Run the same line again; on a cluster, give every machine the same."
        )
    if job.segmenter and not finished_record(job.segmenter.folder):
        raise UserError(f"Its segmenter, {job.segmenter.folder}, failed or is not whole.")
    return replace(job, config=job.config.model_copy(update={"output_dir": str(ticket.folder.parent)}))


@lru_cache(maxsize=1)
def _planner(sweep: Path, config_dir: Path | None) -> Planner:
    """One for each sweep, whose jobs then share their data sets."""
    return Planner(Composer(config_dir))


@cache
def _import_code(targets: tuple[str, ...]) -> str:
    """Import a run's code, and return its digest as of now, so that no record names code that did not run."""
    gc.disable()  # collections while torch loads would only rescan objects that stay
    try:
        for target in targets:
            get_object(target)
    except ImportError as error:
        raise UserError(str(error)) from error
    finally:
        gc.freeze()
        gc.enable()
    return code_digest(targets)


def _listen(lines: TextIO, orders: SimpleQueue[str]) -> None:
    for line in lines:
        orders.put(line)
    os._exit(1)  # its attempt is gone, and the job's lock with it


def main() -> None:
    # Ctrl-C reaches every process, and is the attempt's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_on_sigterm()
    # Orders and words take over the standard streams, so what a model prints goes to the error stream.
    lines, words = (open(os.dup(number), mode, encoding="utf-8") for number, mode in enumerate("rw"))  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    orders = SimpleQueue[str]()
    threading.Thread(target=_listen, args=[lines, orders], daemon=True).start()
    while True:
        order = Order.model_validate_json(orders.get())
        obey(order, lambda word: print(word.model_dump_json(), file=words, flush=True))


if __name__ == "__main__":
    main()
