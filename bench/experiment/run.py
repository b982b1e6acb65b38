"""One run: data → folds → method.fit → predictions → record. It knows no model by name."""

import platform
import shlex
import shutil
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import yaml

import bench
from bench.atomic import atomic_folder
from bench.code_digest import library_versions
from bench.csv_files import write_csv, write_named_rows
from bench.data.dataset import Part
from bench.data.protocols import PARTS, Fold
from bench.evaluation.intervals import headline_interval
from bench.evaluation.metrics import metrics, per_class_metrics
from bench.evaluation.predictions import Prediction, write_predictions
from bench.experiment.exhibits import write_exhibits
from bench.experiment.fitting import fit_once
from bench.experiment.folds import FoldData
from bench.experiment.job import SPLIT_COLUMNS, Job
from bench.experiment.record import CodeRecord, DataRecord, FitRecord, Record, SplitRecord
from bench.experiment.resources import Meter, hardware
from bench.experiment.robustness import (
    ROBUSTNESS_FILE,
    ChangedPrediction,
    accuracy_by_change,
    changed_predictions,
)
from bench.experiment.tuning import Tuning
from bench.methods.stored import save_method

NO_PART_OF_A_RESULT = ("output_dir=", "force=", "hydra")


@dataclass
class Results:
    """Of all folds."""

    rows: dict[Part, list[Prediction]] = field(default_factory=lambda: {part: [] for part in PARTS})
    changed: list[ChangedPrediction] = field(default_factory=list)
    fits: list[FitRecord] = field(default_factory=list)
    meter: Meter = field(default_factory=Meter)


def run(job: Job) -> None:
    results = Results()
    with atomic_folder(job.folder, replace=True) as folder:
        for fold in job.data.folds:
            _run_fold(job, fold, folder, results)
        write_predictions(results.rows["test"], folder)
        if results.changed:
            write_named_rows(folder / ROBUSTNESS_FILE, [vars(row) for row in results.changed])
        _write_tables(job, results.fits, folder)
        _record(job, results).write(folder)
    shutil.rmtree(job.unfinished_folder, ignore_errors=True)


def _run_fold(job: Job, fold: Fold, folder: Path, results: Results) -> None:
    data, number = FoldData(job.data.dataset, fold, job.config.augmentation), len(results.fits)
    with results.meter.phase("fit"):
        if job.config.search:
            tuning = Tuning(job.config, job.config.search, data, job.unfinished_folder / f"trials-{number}")
            fit = tuning.best_fit()
            results.meter.seconds["fit"] += tuning.earlier_seconds
        else:
            fit = fit_once(job.config, data)
    for part in fold.parts:
        with results.meter.phase(f"predict_{part}"):
            results.rows[part] += data.predictions(fit.method, part)
    if job.config.robustness:
        with results.meter.phase("robustness"):
            results.changed += changed_predictions(fit.method, data.dataset, fold)
    if number == 0:
        write_exhibits(fit.report.exhibits, data, folder)
    model = f"models/{number}"
    save_method(fit.method, fit.blueprint, folder / model)
    results.fits.append(
        FitRecord(fold=fold.number, subset=fold.subset, folder=model, search=fit.search, **vars(fit.report))
    )


def _write_tables(job: Job, fits: list[FitRecord], folder: Path) -> None:
    resolved = job.config.model_dump(mode="json", exclude={"output_dir", "force"})
    (folder / "config.yaml").write_text(yaml.safe_dump(resolved, sort_keys=False), encoding="utf-8")
    write_csv(folder / "split.csv", SPLIT_COLUMNS[: len(job.data.rows[0])], job.data.rows)
    history = [{"fold": fit.fold, "subset": fit.subset, **row} for fit in fits for row in fit.history]
    if history:
        write_named_rows(folder / "history.csv", history)


def _record(job: Job, results: Results) -> Record:
    rows, meter = results.rows, results.meter
    config, dataset, effective = job.config, job.data.dataset, job.config.effective()
    overrides = [override for override in job.overrides if not override.startswith(NO_PART_OF_A_RESULT)]
    return Record(
        id=job.id,
        finished=datetime.now(UTC),
        command=shlex.join(["python", "-m", "bench", *overrides]),
        task=config.task.name,
        model=config.model.name,
        augmentation=effective["augmentation"] and config.augmentation.name,
        optimizer=effective["optimizer"] and config.optimizer.name,
        preprocess=config.preprocess.name if config.preprocess and effective["preprocess"] else None,
        search=config.search.name if config.search else None,
        protocol=config.protocol.name,
        budget=effective["budget"],
        seed=config.seed,
        data=DataRecord(
            name=config.data.name,
            digest=job.data.data_digest,
            synthetic=dataset.synthetic,
            credit=config.data.credit,
            classes=dataset.classes,
        ),
        split=SplitRecord(
            digest=job.data.split_digest,
            samples=Counter(part for _, part, *_ in job.data.rows),
            groups=Counter(part for part, _ in dict.fromkeys(row[1:3] for row in job.data.rows)),
        ),
        headline="iou" if config.task.kind == "mask" else "accuracy",
        metrics={part: metrics(rows[part]) for part in PARTS if rows[part]},
        interval=headline_interval([rows["test"]]),
        per_class=per_class_metrics(rows["test"]),
        robustness=accuracy_by_change(results.changed),
        fits=results.fits,
        config=effective,
        code=CodeRecord(version=bench.__version__, digest=job.code_digest),
        libraries={"python": platform.python_version(), **library_versions()},
        hardware=hardware(),
        timings={**meter.seconds, "total": sum(meter.seconds.values())},
        peak_memory_mb=round(meter.peak_bytes / 1e6),
    )
