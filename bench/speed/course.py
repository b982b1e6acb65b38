"""What all races share: their options, their inputs, and a clock for a process from a cold start."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp

from bench.console import error_console
from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.experiment.job import Job
from bench.experiment.plan import Planner
from bench.experiment.record import RECORD_FILE, Record, read_record
from bench.experiment.resources import Meter
from bench.locations import data_home
from bench.speed.inputs import ten_times_the_photos
from bench.speed.record import Timing


@dataclass
class Course:
    scratch: Path
    overrides: Sequence[str]
    """The user's own. They go on top of each race's."""
    with_tenfold: bool
    workers: Sequence[int]
    seeds: Sequence[int]
    steady_size: int
    video: Path | None
    records: Path
    missing_peers: list[str] = field(default_factory=list)
    _tables: dict[str, Path] = field(default_factory=dict)

    def recipe(self, own: str) -> list[str]:
        return overridden(own.split(), *self.overrides)

    def folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def tenfold(self, measure: Callable[[], Timing]) -> Timing | None:
        if not self.with_tenfold:
            return None
        error_console.print("Ours alone, on ten times the input", style="dim")
        return measure()

    def if_installed(self, module: str, measure: Callable[[], Timing]) -> Timing | None:
        if find_spec(module):
            return measure()
        self.missing_peers.append(module)
        return None

    def tenfold_table(self, job: Job) -> Path:
        """For `data=csv`. Its photos are in `photos/` beside it."""
        key = job.data.data_digest + job.data.split_digest
        if key not in self._tables:
            self._tables[key] = ten_times_the_photos(job, self.folder())
        return self._tables[key]


def overridden(overrides: Sequence[str], *later: str) -> list[str]:
    return list({word.partition("=")[0]: word for word in (*overrides, *later)}.values())


def planned(overrides: Sequence[str]) -> list[Job]:
    return Planner(Composer()).plan(overrides, multirun=True).jobs


def timed(module: str, arguments: Sequence[object], folder: Path, work: str = "") -> Timing:
    """`python -m module`, in `folder`, with an empty cache."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with TemporaryDirectory(dir=folder) as cache, TemporaryFile() as errors:
        environment = {**os.environ, "BENCH_CACHE": cache, "BENCH_DATA": str(data_home().resolve())}
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=errors
        ) as process:
            meter = Meter(family_of=process.pid)
            with meter.phase("all"):
                status = process.wait()
        if status:
            errors.seek(0)
            raise UserError(
                f"The timed run of {module} failed:\n{errors.read().decode(errors='replace')[-2000:]}"
            )
    return timing_of(meter, work)


def timing_of(meter: Meter, work: str) -> Timing:
    return Timing(
        seconds=sum(meter.seconds.values()), peak_memory_mb=round(meter.peak_bytes / 1e6), work=work
    )


def timed_runs(overrides: Sequence[str], folder: Path) -> tuple[Timing, list[Record]]:
    """One run of ours, or a sweep."""
    timing = timed("bench", ["-m", *overrides, "output_dir=runs"], folder)
    records = [read_record(path.parent) for path in folder.glob(f"runs/*/{RECORD_FILE}")]
    first, details = records[0], records[0].fits[0].details
    timing.setting = f"{first.model}, {details['device']}, {details['precision']}"
    timing.accuracy, timing.val_accuracy = (
        sum(record.metrics[part][record.headline] for record in records) / len(records)
        for part in ("test", "val")
    )
    return timing, records


def quickest(repeats: int, *sides: Callable[[], Timing | None]) -> list[Timing | None]:
    """The sides take turns, since a short timing is easily disturbed."""
    rounds = [[side() for side in sides] for _ in range(repeats)]
    return [
        min(filter(None, own), key=lambda one: one.seconds, default=None) for own in zip(*rounds, strict=True)
    ]
