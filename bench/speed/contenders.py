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
    setting: str


def run_ours(overrides: Sequence[str]) -> Outcome:
    with TemporaryDirectory() as scratch:
        seconds = _timed(["bench", *overrides, f"output_dir={Path(scratch, 'runs')}"], Path(scratch))
        [path] = Path(scratch, "runs").glob(f"*/{RECORD_FILE}")
        record = read_record(path.parent)
    [fit] = record.fits
    setting = f"{fit.details['device']}, {fit.details['precision']}"
    return _outcome(seconds, fit.history, record.metrics["test"]["accuracy"], setting)


def run_usual(job: Job, photos: Path, workers: int) -> Outcome:
    with TemporaryDirectory() as scratch:
        trial = Path(scratch, "trial.json")
        trial.write_text(json.dumps({**job.config.effective(), "photos": str(photos), "workers": workers}))
        seconds = _timed(["bench.speed.usual", str(trial)], Path(scratch))
        result = json.loads(Path(scratch, "result.json").read_bytes())
    return _outcome(seconds, result["epochs"], result["accuracy"], f"{workers} workers")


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


def _timed(module_and_arguments: Sequence[str], scratch: Path) -> float:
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


def _outcome(seconds: float, epochs: Sequence[dict[str, float]], accuracy: float, setting: str) -> Outcome:
    steady = epochs[1:]
    rate = sum(epoch["images"] for epoch in steady) / sum(epoch["seconds"] for epoch in steady)
    return Outcome(seconds, rate, int(sum(epoch["images"] for epoch in epochs)), accuracy, setting)
