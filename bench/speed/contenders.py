"""Run ours or the peer as a process of its own, from a cold start, and time it."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from PIL import Image

from bench.data.images import ImageFiles
from bench.errors import UserError
from bench.experiment.job import Job
from bench.experiment.record import RECORD_FILE, read_record
from bench.locations import data_home


@dataclass(frozen=True)
class Outcome:
    seconds: float
    """Of the whole process."""
    images_per_second: float
    """In training, after the first epoch."""
    images_seen: int
    accuracy: float
    """Of a sweep, the mean."""
    setting: str


def run_ours(arguments: Sequence[str]) -> Outcome:
    """One run, or a sweep."""
    with TemporaryDirectory() as scratch:
        seconds = timed(["bench", *arguments, f"output_dir={Path(scratch, 'runs')}"], Path(scratch))
        records = [read_record(path.parent) for path in Path(scratch, "runs").glob(f"*/{RECORD_FILE}")]
    details = records[0].fits[0].details
    results = [(record.fits[0].history, record.metrics["test"]["accuracy"]) for record in records]
    return _outcome(seconds, results, f"{details['device']}, {details['precision']}")


def run_usual(jobs: Sequence[Job], photos: Path, workers: int) -> Outcome:
    with TemporaryDirectory() as scratch:
        trials = [Path(scratch, f"trial{number}.json") for number in range(len(jobs))]
        for job, trial in zip(jobs, trials, strict=True):
            trial.write_text(
                json.dumps({**job.config.effective(), "photos": str(photos), "workers": workers})
            )
        names = ",".join(trial.name for trial in trials)
        seconds = timed(["bench.speed.usual", "-m", f"+trial={names}"], Path(scratch))
        results = [json.loads(trial.with_suffix(".result").read_bytes()) for trial in trials]
    return _outcome(seconds, [(own["epochs"], own["accuracy"]) for own in results], f"{workers} workers")


def lay_out_photos(job: Job, folder: Path, size: int | None) -> Path:
    """The job's split as `<part>/<class>/<file>` for ImageFolder, resized beforehand if a size is given."""
    dataset, [fold] = job.data.dataset, job.data.folds
    source = dataset.inputs
    for part, indices in fold.parts.items():
        for index in map(int, indices):
            path = folder / part / dataset.samples[index].label / f"{index}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            if size is None and isinstance(source, ImageFiles):
                shutil.copyfile(source.root / source.names[index], path)
            else:
                Image.fromarray(source.read(index, size)).save(path, quality=95)
    return folder


def timed(module_and_arguments: Sequence[str], scratch: Path) -> float:
    environment = {
        **os.environ,
        "BENCH_CACHE": str(scratch / "cache"),
        "BENCH_DATA": str(data_home().resolve()),
    }
    started = time.perf_counter()
    process = subprocess.run(
        [sys.executable, "-m", *module_and_arguments],
        cwd=scratch,
        env=environment,
        capture_output=True,
        text=True,
    )
    if process.returncode:
        raise UserError(f"The timed run of {module_and_arguments[0]} failed:\n{process.stderr[-2000:]}")
    return time.perf_counter() - started


def _outcome(seconds: float, runs: Sequence[tuple[list[dict[str, float]], float]], setting: str) -> Outcome:
    """From each run's epochs and accuracy."""
    steady = [epoch for epochs, _ in runs for epoch in epochs[1:]]
    rate = sum(epoch["images"] for epoch in steady) / sum(epoch["seconds"] for epoch in steady)
    seen = sum(epoch["images"] for epochs, _ in runs for epoch in epochs)
    return Outcome(seconds, rate, int(seen), fmean(accuracy for _, accuracy in runs), setting)
