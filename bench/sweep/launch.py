"""Hand a plan's jobs to one of Hydra's launchers, and see each to its end."""

import os
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from hydra._internal.callbacks import Callbacks
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import open_dict

from bench.atomic import is_free, scratch_folder
from bench.console import counted, error_console
from bench.cores import cores
from bench.digest import value_digest
from bench.errors import UserError, cannot_write, missing_extra
from bench.experiment.compose import Composer
from bench.experiment.job import Job
from bench.experiment.plan import Plan
from bench.experiment.record import finished_record
from bench.sweep.attempt import attempt
from bench.sweep.failures import Failure
from bench.sweep.progress import POLLING_SECONDS, Progress, watching
from bench.sweep.team import dismiss
from bench.sweep.tickets import News, Ticket, ticket_file
from bench.sweep.tracking import is_tracked, tracked

QUIET_POLLS = 6
"""With no job running for this long, a launcher that gave up is taken to start no more."""


def launch(composer: Composer, plan: Plan) -> dict[Path, News]:
    """How each job that had to run ended, by its folder. One that fails does not stop the others."""
    if any(job.config.wandb for job in plan.jobs) and not find_spec("wandb"):
        raise UserError(missing_extra("logger=wandb", "wandb"))
    jobs = [*plan.prerequisites, *plan.pending]
    segmenters = {job.segmenter.folder for job in jobs if job.segmenter}
    jobs.sort(key=lambda job: job.folder not in segmenters)
    pending = {job.folder for job in jobs}
    untracked = [
        job
        for job in plan.jobs
        if job.config.wandb and job.folder not in pending and not is_tracked(job.folder)
    ]
    if not jobs and not untracked:
        return {}
    with ExitStack() as stack:
        sweep = Sweep(composer, plan, (jobs or untracked)[0], stack)
        for job in untracked:
            with tracked(sweep.ticket(job, 0, "all")):
                pass  # it ends by logging the record
        endings = sweep.run(jobs, first=len(segmenters & pending)) if jobs else {}
    return {jobs[number].folder: news for number, news in endings.items()}


class Sweep:
    progress: Progress

    def __init__(self, composer: Composer, plan: Plan, first: Job, stack: ExitStack) -> None:
        self.composer, output_dir = composer, first.folder.parent.resolve()
        commands = value_digest([job.command for job in plan.jobs])[:8]
        self.name = f"{plan.jobs[0].config.task.name}-{commands}"
        try:
            # Jobs stop when it goes, wherever they run. A killed command's goes when the line is repeated.
            self.folder = stack.enter_context(scratch_folder(output_dir, f".sweep-{commands}-"))
        except OSError as error:
            raise UserError(cannot_write(f"to {output_dir}", error.strerror)) from None
        stack.callback(dismiss)
        [overrides] = composer.expand([*first.overrides, f"hydra.sweep.dir={output_dir}"], multirun=False)
        self.config = composer.hydra_config(overrides)
        self.kind = self.config.hydra.launcher._target_.rpartition(".")[2]
        if self.kind == "RayLauncher":
            os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
            with open_dict(self.config):  # the launcher would set a size, which a running cluster refuses
                self.config.hydra.launcher.ray.init.setdefault("object_store_memory", None)

    def run(self, jobs: Sequence[Job], first: int) -> dict[int, News]:
        """The `first` jobs end before any other starts."""
        waves = [wave for wave in (range(first), range(first, len(jobs))) if wave]
        tickets = [self.ticket(jobs[at], at, self._threads(len(wave))) for wave in waves for at in wave]
        for ticket in tickets:
            ticket_file(self.folder, ticket.number).write_text(ticket.model_dump_json(), "utf-8")
        self.progress = Progress(tickets)
        with watching(self.folder, self.progress):
            for wave in waves:
                self._see_through([tickets[number] for number in wave])
        return self.progress.endings

    def ticket(self, job: Job, number: int, threads: int | Literal["all", "allotted"]) -> Ticket:
        earlier, wandb = finished_record(job.folder) if job.config.force else None, job.config.wandb
        return Ticket(
            sweep=self.folder,
            number=number,
            overrides=job.overrides,
            config_dir=self.composer.config_dir,
            working_folder=Path.cwd(),
            folder=job.folder.parent.resolve() / job.folder.name,
            command=job.command,
            recipe=job.recipe,
            replaces=earlier.finished if earlier else None,
            processes=job.config.processes,
            threads=threads,
            wandb=wandb and wandb.model_copy(update={"group": wandb.group or self.name}),
        )

    def _threads(self, jobs: int) -> int | Literal["all", "allotted"]:
        if self.kind not in ("BasicLauncher", "JoblibLauncher", "LocalLauncher"):
            return "allotted"
        at_once = min(jobs, self._slots())
        return "all" if at_once == 1 else max(1, cores() // at_once)

    def _slots(self) -> int:
        """How many jobs run on this machine at once."""
        settings = self.config.hydra.launcher
        if self.kind == "JoblibLauncher":
            return int(settings.n_jobs if settings.n_jobs > 0 else max(1, cores() + 1 + settings.n_jobs))
        return max(1, cores() // (settings.cpus_per_task or 1)) if self.kind == "LocalLauncher" else 1

    def _see_through(self, tickets: list[Ticket]) -> None:
        """Jobs that another process holds are left to it, and taken up if it lets go of them unfinished."""
        while tickets:
            # submitit's local executor has no queue, and would start them all.
            at_once = self._slots() if self.kind == "LocalLauncher" else len(tickets)
            for start in range(0, len(tickets), at_once):
                self._hand_over(tickets[start : start + at_once])
            if tickets := self._open(tickets):
                error_console.print(
                    f"Waiting for {counted(len(tickets), 'job')} of another process.", style="dim"
                )
            while tickets and not any(is_free(ticket.lock_file) for ticket in tickets):
                time.sleep(POLLING_SECONDS)
                tickets = self._open(tickets)
            tickets = self._open(tickets)

    def _open(self, tickets: list[Ticket]) -> list[Ticket]:
        for ticket in tickets:
            if ticket.number not in self.progress.endings and ticket.record():
                self.progress.note(News(number=ticket.number, status="reused"))
        return [ticket for ticket in tickets if ticket.number not in self.progress.endings]

    def _hand_over(self, tickets: list[Ticket]) -> None:
        config = self.config
        try:
            launcher = Plugins.instance().instantiate_launcher(
                hydra_context=HydraContext(self.composer.loader, Callbacks(config)),
                task_function=partial(attempt, self.folder, [ticket.number for ticket in tickets]),
                config=config,
            )
            # An attempt reads its ticket, and never the config that the launcher composes from these.
            results = launcher.launch([list(config.hydra.overrides.task)] * len(tickets), initial_job_idx=0)
            for result in results:
                self.progress.note(result.return_value)
        except Exception as error:  # launchers share no narrower base
            self._after_a_lost_launcher(tickets, error)

    def _after_a_lost_launcher(self, tickets: list[Ticket], error: Exception) -> None:
        """It gives up at the first job that it loses, while the cluster goes on with the rest."""
        error_console.print(f"The launcher gave up: {str(error).strip() or repr(error)}", style="red")
        quiet = 0
        while quiet < QUIET_POLLS and (
            tickets := [t for t in tickets if t.number not in self.progress.endings]
        ):
            time.sleep(POLLING_SECONDS)
            quiet = quiet + 1 if all(is_free(ticket.lock_file) for ticket in tickets) else 0
        lost = Failure(cause="killed", message="The launcher lost it, or never started it.")
        for ticket in self._open(tickets):
            self.progress.note(News(number=ticket.number, status="failed", failure=lost))
