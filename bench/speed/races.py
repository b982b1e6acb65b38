"""The comparisons that `speed` makes. Both sides get the same split, network, sizes and epochs."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.console import error_console
from bench.experiment.compose import Composer
from bench.experiment.job import Job
from bench.experiment.plan import Planner
from bench.speed.contenders import Outcome, lay_out_photos, run_ours, run_usual

PROBE_EPOCHS = 2
STEADY_EPOCHS = 3


@dataclass(frozen=True)
class Race:
    name: str
    ours: Outcome
    usual: Outcome
    speedup: float
    workers: int
    probed_rates: dict[int, float]
    """The peer's images a second for each worker count that was tried."""


def whole_process(overrides: Sequence[str], worker_counts: Sequence[int]) -> Race:
    """From the command to the test score, with a cold cache, from the photos as they are published."""
    job, *others = planned(overrides)
    sizes = job.config.model.budgets[job.config.budget]
    epochs = sizes.epochs or (sizes.images_seen or 0) // len(job.data.folds[0].parts["train"])
    epochs = max(PROBE_EPOCHS, epochs)
    ours, usual, workers, rates = _race(
        overrides, sizes.image_size, epochs, worker_counts, resize_first=False
    )
    runs = f"a sweep of {len(others) + 1} jobs" if others else f"seed {job.config.seed}"
    name = f"Whole process, {sizes.image_size} px, {epochs} epochs, {runs}"
    return Race(name, ours, usual, usual.seconds / ours.seconds, workers, rates)


def steady_state(overrides: Sequence[str], worker_counts: Sequence[int], size: int) -> Race:
    """Training alone, where the peer reads files that are already at the right size."""
    ours, usual, workers, rates = _race(overrides, size, STEADY_EPOCHS, worker_counts, resize_first=True)
    speedup = ours.images_per_second / usual.images_per_second
    return Race(f"Steady training, {size} px", ours, usual, speedup, workers, rates)


def usual_worker_counts() -> list[int]:
    cores = os.cpu_count() or 1
    return sorted({0, *(count for count in (1, 2, 4, 8, 16) if cores // 8 <= count <= cores)})


def _race(
    overrides: Sequence[str], size: int, epochs: int, worker_counts: Sequence[int], resize_first: bool
) -> tuple[Outcome, Outcome, int, dict[int, float]]:
    def sized(epochs: int) -> list[str]:
        sizes = {"image_size": size, "epochs": epochs, "images_seen": "null"}
        return [*overrides, *(f"model.budgets.{budget}.{key}={value}" for key, value in sizes.items())]

    budget = planned(overrides)[0].config.budget
    jobs, rates = planned(sized(epochs)), dict[int, float]()
    with TemporaryDirectory() as scratch:
        photos = lay_out_photos(jobs[0], Path(scratch), size if resize_first else None)
        for workers in worker_counts if len(worker_counts) > 1 else ():
            error_console.print(f"{size} px: trying the usual way with {workers} workers", style="dim")
            rates[workers] = run_usual(planned(sized(PROBE_EPOCHS))[:1], photos, workers).images_per_second
        best = max(rates, key=rates.__getitem__, default=worker_counts[0])
        error_console.print(f"{size} px: timing the usual way with {best} workers, then ours", style="dim")
        usual = run_usual(jobs, photos, best)
    return run_ours(["-m", *sized(epochs)]), usual, best, rates


def planned(overrides: Sequence[str]) -> list[Job]:
    return Planner(Composer()).plan(overrides, multirun=True).jobs
