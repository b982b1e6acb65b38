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
from bench.evaluation.biometrics import biometric_metrics, rejecting, rejection_threshold
from bench.evaluation.intervals import headline_interval
from bench.evaluation.metrics import metrics, per_class_metrics
from bench.evaluation.predictions import ROBUSTNESS_FILE, Prediction, write_predictions
from bench.experiment.exhibits import (
    Exhibits,
    best_and_worst_masks,
    shown_of_a_fit,
    worst_mistakes,
    write_exhibits,
)
from bench.experiment.fitting import Fit, fit_once
from bench.experiment.folds import FoldData
from bench.experiment.job import SPLIT_COLUMNS, Job
from bench.experiment.record import (
    CodeRecord,
    DataRecord,
    FitRecord,
    Record,
    SegmenterRecord,
    ShortcutRecord,
    SplitRecord,
    read_record,
)
from bench.experiment.resources import Meter, hardware, latency_ms
from bench.experiment.robustness import (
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
    by_shortcut: list[Prediction] = field(default_factory=list)
    fits: list[FitRecord] = field(default_factory=list)
    exhibits: Exhibits = field(default_factory=dict)
    latency_ms: float | None = None
    meter: Meter = field(default_factory=Meter)


def run(job: Job) -> None:
    results = Results()
    with atomic_folder(job.folder, replace=True) as folder:
        for fold in job.data.folds:
            _run_fold(job, fold, folder, results)
        write_predictions(results.rows["test"], folder)
        write_exhibits(results.exhibits | worst_mistakes(job.data.dataset, results.rows["test"]), folder)
        if results.changed:
            write_named_rows(folder / ROBUSTNESS_FILE, [vars(row) for row in results.changed])
        _write_tables(job, results.fits, folder)
        _record(job, results).write(folder)
    shutil.rmtree(job.unfinished_folder, ignore_errors=True)


def _run_fold(job: Job, fold: Fold, folder: Path, results: Results) -> None:
    data, number = FoldData(job.data.dataset, fold, job.config.augmentation, job.segmenter), len(results.fits)
    with results.meter.phase("fit"):
        if job.config.search:
            tuning = Tuning(job.config, job.config.search, data, job.unfinished_folder / f"trials-{number}")
            fit = tuning.best_fit()
            results.meter.seconds["fit"] += tuning.earlier_seconds
        else:
            fit = fit_once(job.config, data)
    rows, seconds = _predicted(fit, data, results.meter)
    for part in fold.parts:
        results.rows[part] += rows[part]
    if shortcut := job.config.shortcut:
        results.by_shortcut += _predicted(fit_once(shortcut, data), data, Meter())[0]["test"]
    if job.config.robustness:
        with results.meter.phase("robustness"):
            results.changed += changed_predictions(fit.method, data)
    if number == 0:
        overlays = best_and_worst_masks(fit.method, data, rows["test"]) if data.dataset.masks else {}
        results.exhibits = shown_of_a_fit(fit.report.exhibits, data) | overlays
        new = data.inputs("test").as_new()
        results.latency_ms = latency_ms(lambda at: list(fit.method.predict(new.select([at]))), len(new))
    model = f"models/{number}"
    save_method(fit.method, fit.blueprint, folder / model)
    results.fits.append(
        FitRecord(
            fold=fold.number,
            subset=fold.subset,
            folder=model,
            search=fit.search,
            seconds=seconds,
            **vars(fit.report),
        )
    )


def _predicted(
    fit: Fit, data: FoldData, meter: Meter
) -> tuple[dict[Part, list[Prediction]], dict[str, float]]:
    """Each part's rows, and the method's own account of the time that fitting and testing took."""
    rows: dict[Part, list[Prediction]] = {}
    for part in sorted(data.fold.parts, key=lambda part: part != "test"):
        with meter.phase(f"predict_{part}"):
            rows[part] = data.predictions(fit.method, part)
        if part == "test":
            seconds = dict(fit.method.seconds)
    if data.fold.stranger:
        threshold = rejection_threshold(rows["val"])
        rows["test"] = rejecting(rows["test"], threshold)
        fit.report.details.update(stranger=data.fold.stranger, reject_below=threshold)
    return rows, seconds


def _write_tables(job: Job, fits: list[FitRecord], folder: Path) -> None:
    resolved = job.config.model_dump(mode="json", exclude={"output_dir", "force"})
    (folder / "config.yaml").write_text(yaml.safe_dump(resolved, sort_keys=False), encoding="utf-8")
    write_csv(folder / "split.csv", SPLIT_COLUMNS[: len(job.data.rows[0])], job.data.rows)
    history = [{"fold": fit.fold, "subset": fit.subset, **row} for fit in fits for row in fit.history]
    if history:
        write_named_rows(folder / "history.csv", history)


def _record(job: Job, results: Results) -> Record:
    rows, meter = results.rows, results.meter
    config, dataset, effective = job.config, job.data.dataset, job.recipe
    overrides = [override for override in job.overrides if not override.startswith(NO_PART_OF_A_RESULT)]
    scores: dict[str, dict[str, float]] = {part: metrics(rows[part]) for part in PARTS if rows[part]}
    if config.task.biometric:
        scores["test"] |= biometric_metrics(rows["test"])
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
            remark=dataset.remark,
        ),
        split=SplitRecord(
            digest=job.data.split_digest,
            samples=Counter(part for _, part, *_ in job.data.rows),
            groups=Counter(part for part, _ in dict.fromkeys(row[1:3] for row in job.data.rows)),
        ),
        headline="iou" if config.task.kind == "mask" else "accuracy",
        metrics=scores,
        interval=headline_interval([rows["test"]]),
        per_class=per_class_metrics(rows["test"]),
        robustness=accuracy_by_change(results.changed),
        segmenter=_segmenter_record(job),
        shortcut=_shortcut_record(job, results.by_shortcut),
        fits=results.fits,
        config=effective,
        code=CodeRecord(version=bench.__version__, digest=job.code_digest),
        libraries={"python": platform.python_version(), **library_versions()},
        hardware=hardware(),
        timings={**meter.seconds, "total": sum(meter.seconds.values())},
        latency_ms=results.latency_ms,
        peak_memory_mb=round(meter.peak_bytes / 1e6),
    )


def _segmenter_record(job: Job) -> SegmenterRecord | None:
    if job.segmenter is None:
        return None
    record = read_record(job.segmenter.folder)
    return record.segmenter or SegmenterRecord(
        id=record.id, model=record.model, data=record.data.name, f1=record.metrics["test"]["f1"]
    )


def _shortcut_record(job: Job, rows: list[Prediction]) -> ShortcutRecord | None:
    shortcut = job.config.shortcut
    return ShortcutRecord(model=shortcut.model.name, accuracy=metrics(rows)["accuracy"]) if shortcut else None
