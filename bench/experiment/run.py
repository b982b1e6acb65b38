"""One run: data → folds → method.fit → predictions → record. It knows no model by name."""

import csv
import math
import platform
import shlex
from collections import Counter
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import yaml

import bench
from bench.atomic import atomic_folder
from bench.code_digest import library_versions
from bench.data.dataset import Part
from bench.data.protocols import PARTS
from bench.evaluation.intervals import headline_interval
from bench.evaluation.metrics import metrics, per_class_metrics
from bench.evaluation.predictions import Prediction, write_predictions
from bench.experiment.folds import examples, predict_rows
from bench.experiment.job import Job
from bench.experiment.record import CodeRecord, DataRecord, FitRecord, Record, SplitRecord
from bench.experiment.resources import Meter, hardware
from bench.methods.settings import Setup
from bench.methods.stored import Blueprint, save_method

MOST_TRAINING_SAMPLES_SCORED = 2000
NO_PART_OF_A_RESULT = ("output_dir=", "force=", "hydra")


def run(job: Job) -> None:
    dataset, blueprint, meter = job.data.dataset, _blueprint(job), Meter()
    rows: dict[Part, list[Prediction]] = {part: [] for part in PARTS}
    fits: list[FitRecord] = []
    with atomic_folder(job.folder, replace=True) as folder:
        for fold in job.data.folds:
            with meter.phase("fit"):
                method = blueprint.build(job.config.device)
                report = method.fit(
                    examples(dataset, fold.parts["train"]), examples(dataset, fold.parts["val"])
                )
            for part, indices in fold.parts.items():
                stride = math.ceil(len(indices) / MOST_TRAINING_SAMPLES_SCORED) if part == "train" else 1
                with meter.phase(f"predict_{part}"):
                    rows[part] += predict_rows(method, dataset, fold, indices[::stride])
            fit = FitRecord(
                fold=fold.number, subset=fold.subset, folder=f"models/{len(fits)}", **asdict(report)
            )
            save_method(method, blueprint, folder / fit.folder)
            fits.append(fit)
        write_predictions(rows["test"], folder)
        _write_tables(job, fits, folder)
        _record(job, rows, fits, meter).write(folder)


def _blueprint(job: Job) -> Blueprint:
    effective = job.config.effective()
    told = {key: effective[key] for key in ("seed", "sizes", "augmentation", "optimizer", "precision")}
    setup = Setup(kind=job.config.task.kind, classes=job.data.dataset.classes, **told)
    return Blueprint(method=job.config.model.method, setup=setup)


def _write_tables(job: Job, fits: list[FitRecord], folder: Path) -> None:
    resolved = job.config.model_dump(mode="json", exclude={"output_dir", "force"})
    (folder / "config.yaml").write_text(yaml.safe_dump(resolved, sort_keys=False), encoding="utf-8")
    with (folder / "split.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("id", "split", "group", "fold", "subset"), *job.data.rows]
        )
    history = [{"fold": fit.fold, "subset": fit.subset, **row} for fit in fits for row in fit.history]
    if history:
        with (folder / "history.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(history[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(history)


def _record(job: Job, rows: dict[Part, list[Prediction]], fits: list[FitRecord], meter: Meter) -> Record:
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
        fits=fits,
        config=effective,
        code=CodeRecord(version=bench.__version__, digest=job.code_digest),
        libraries={"python": platform.python_version(), **library_versions()},
        hardware=hardware(),
        timings={**meter.seconds, "total": sum(meter.seconds.values())},
        peak_memory_mb=round(meter.peak_bytes / 1e6),
    )
