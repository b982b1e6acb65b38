"""One run: data → folds → method.fit → predictions → record. It knows no model by name."""

import platform
import shutil
from collections import Counter
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import yaml

import bench
from bench.atomic import put_in_place
from bench.code_digest import library_versions
from bench.csv_files import write_csv, write_named_rows
from bench.data.dataset import Part
from bench.data.protocols import PARTS
from bench.evaluation.biometrics import biometric_metrics, rejecting, rejection_threshold
from bench.evaluation.calibration import calibrate
from bench.evaluation.intervals import headline_interval
from bench.evaluation.metrics import metrics, per_class_metrics
from bench.evaluation.predictions import ROBUSTNESS_FILE, Prediction, write_predictions
from bench.experiment.config import NO_PART_OF_A_RESULT
from bench.experiment.exhibits import (
    Exhibits,
    best_and_worst_masks,
    shown_of_a_fit,
    worst_mistakes,
    write_exhibits,
)
from bench.experiment.fitting import Fit, Fitter, Observer, fit_once
from bench.experiment.folds import FoldData
from bench.experiment.job import SPLIT_COLUMNS, Job, unfinished_folder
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
from bench.experiment.results import FoldResult, kept_result
from bench.experiment.robustness import accuracy_by_change, changed_predictions
from bench.experiment.tuning import Tuning
from bench.methods.base import GivenAnswers
from bench.methods.stored import save_method

MODEL_FOLDER = "models/{}"


def run(job: Job, observer: Observer) -> None:
    """For one process at a time. The run's folder is put together inside its unfinished one."""
    unfinished, results, exhibits = unfinished_folder(job.folder), list[FoldResult](), Exhibits()
    folder = unfinished / "run"
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(len(job.data.folds)):
        path, model = unfinished / f"fold-{number}.json", folder / MODEL_FOLDER.format(number)
        if not (found := model.is_dir() and kept_result(path)):
            shutil.rmtree(model, ignore_errors=True)
            found = _run_fold(Fitter(job, observer), number, folder)
            if number + 1 < len(job.data.folds):
                found[0].keep(path, found[1], model)
        results.append(found[0])
        exhibits |= found[1]
    rows = {part: [row for result in results for row in result.rows.get(part, ())] for part in PARTS}
    write_predictions(rows["test"], folder)
    write_exhibits(exhibits | worst_mistakes(job.data.dataset, rows["test"]), folder)
    if changed := [vars(row) for result in results for row in result.changed]:
        write_named_rows(folder / ROBUSTNESS_FILE, changed)
    _write_tables(job, [result.fit for result in results], folder)
    _record(job, results, rows).write(folder)
    put_in_place(folder, job.folder, replace=True)
    shutil.rmtree(unfinished, ignore_errors=True)


def _run_fold(fitter: Fitter, number: int, folder: Path) -> tuple[FoldResult, Exhibits]:
    """Only the first fold has exhibits."""
    config, data, meter = fitter.job.config, fitter.data(number), Meter()
    with meter.phase("fit"):
        if config.search:
            trials = folder.with_name(f"trials-{number}")
            tuning = Tuning(config, config.search, data, partial(fitter.fit, number), trials)
            fit = tuning.best_fit()
            meter.seconds["fit"] += tuning.earlier_seconds
        else:
            fit = fitter.fit(number)
        meter.seconds["fit"] += fitter.earlier_seconds
    rows, seconds = _predicted(fit, data, meter)
    by_shortcut, changed, exhibits, latency = [], [], {}, None
    if shortcut := config.shortcut:
        by_shortcut = _predicted(fit_once(shortcut, data), data, Meter())[0]["test"]
    if config.robustness:
        with meter.phase("robustness"):
            changed = changed_predictions(fit.method, data)
    if number == 0:
        exhibits = shown_of_a_fit(fit.report.exhibits, data)
    if number == 0 and not isinstance(fit.method, GivenAnswers):
        exhibits |= best_and_worst_masks(fit.method, data, rows["test"]) if data.dataset.masks else {}
        new = data.inputs("test").as_new()
        latency = latency_ms(lambda at: list(fit.method.predict(new.select([at]))), len(new))
    model = MODEL_FOLDER.format(number)
    save_method(fit.method, fit.blueprint, folder / model)
    record = FitRecord(
        fold=data.fold.number,
        subset=data.fold.subset,
        folder=model,
        search=fit.search,
        seconds=seconds,
        calibration=calibrate(rows["val"]),
        **vars(fit.report),
    )
    result = FoldResult(
        fit=record,
        rows=rows,
        changed=changed,
        by_shortcut=by_shortcut,
        latency_ms=latency,
        seconds=meter.seconds,
        peak_bytes=meter.peak_bytes,
    )
    return result, exhibits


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
    resolved = job.config.model_dump(mode="json", exclude=set(NO_PART_OF_A_RESULT))
    (folder / "config.yaml").write_text(yaml.safe_dump(resolved, sort_keys=False), encoding="utf-8")
    write_csv(folder / "split.csv", SPLIT_COLUMNS[: len(job.data.rows[0])], job.data.rows)
    history = [{"fold": fit.fold, "subset": fit.subset, **row} for fit in fits for row in fit.history]
    if history:
        write_named_rows(folder / "history.csv", history)


def _record(job: Job, results: list[FoldResult], rows: dict[Part, list[Prediction]]) -> Record:
    seconds = {phase: sum(result.seconds[phase] for result in results) for phase in results[0].seconds}
    config, dataset, effective = job.config, job.data.dataset, job.recipe
    scores: dict[str, dict[str, float]] = {part: metrics(rows[part]) for part in PARTS if rows[part]}
    if config.task.biometric:
        scores["test"] |= biometric_metrics(rows["test"])
    return Record(
        id=job.id,
        finished=datetime.now(UTC),
        command=job.command,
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
            left_out=dataset.left_out,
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
        robustness=accuracy_by_change([row for result in results for row in result.changed]),
        segmenter=_segmenter_record(job),
        shortcut=_shortcut_record(job, [row for result in results for row in result.by_shortcut]),
        fits=[result.fit for result in results],
        config=effective,
        code=CodeRecord(version=bench.__version__, digest=job.code_digest),
        libraries={"python": platform.python_version(), **library_versions()},
        hardware=hardware(),
        timings={**seconds, "total": sum(seconds.values())},
        latency_ms=results[0].latency_ms,
        peak_memory_mb=round(max(result.peak_bytes for result in results) / 1e6),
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
