"""What the page of one run shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.figures import CAPTIONS, FIGURES_FOLDER, SHOWING_DATA
from bench.report.cells import (
    HEADLINES,
    MACRO,
    Row,
    Table,
    data_text,
    further_scores,
    interval_text,
    split_text,
)
from bench.report.charts import Chart, lines
from bench.report.plots import confusion
from bench.report.runs import Run

MOST_POINTS = 120


@dataclass(frozen=True)
class RunPage:
    scores: dict[str, str]
    facts: dict[str, str]
    curves: list[Chart]
    confusion: Chart | None
    classes: Table | None
    figures: dict[Path, str]
    """With their captions."""


def run_page(run: Run, public: bool) -> RunPage:
    record = run.record
    scores = {HEADLINES[record.headline]: f"{record.metrics['test'][record.headline]:.1%}"}
    scores |= {"95% interval": interval_text(record.interval)} | further_scores([record])
    rows = [
        Row([name, *(f"{own[metric]:.3f}" for metric in MACRO)]) for name, own in record.per_class.items()
    ]
    return RunPage(
        scores,
        _facts(run),
        list(_curves(run)),
        confusion(run) if len(run.answers) else None,
        Table("By class", [], ["Class", *map(str.capitalize, MACRO)], rows) if rows else None,
        figures_of(run, public),
    )


def figures_of(run: Run, public: bool) -> dict[Path, str]:
    """Only figures that are known to hold none of the data's pictures are public."""
    present = {path.name: path for path in (run.folder / FIGURES_FOLDER).glob("*.png")}
    return {
        present[f"{name}.png"]: caption
        for name, caption in (CAPTIONS if public else SHOWING_DATA | CAPTIONS).items()
        if f"{name}.png" in present
    }


def _facts(run: Run) -> dict[str, str]:
    record, fit = run.record, run.record.fits[0]
    machine = (
        fit.details.get("device_name")
        or f"{record.hardware.get('cores')} {record.hardware.get('machine')} cores"
    )
    facts = {
        "Data": f"{data_text(record)}: {split_text(record)}",
        "Credit": record.data.credit,
        "Protocol": record.protocol,
        "Budget": record.budget,
        "Sizes": ", ".join(
            f"{key}={value}" for key, value in (record.config.get("sizes") or {}).items() if value
        ),
        "Masks": record.segmenter
        and f"{record.segmenter.model}, F1 {record.segmenter.f1:.3f} on {record.segmenter.data}",
        "Parameters": fit.parameters and f"{fit.parameters:,}",
        "Training": f"{record.timings['fit']:,.1f} s on {machine}",
        "Latency": record.latency_ms and f"{record.latency_ms:,.1f} ms",
        "Peak memory": f"{record.peak_memory_mb:,.0f} MB",
        "Finished": f"{record.finished:%Y-%m-%d}",
        "Code": f"{record.code.version} ({record.code.digest[:8]}), torch {record.libraries.get('torch')}",
    }
    return {name: str(value) for name, value in facts.items() if value}


def _curves(run: Run) -> Iterator[Chart]:
    """Of the first fit."""
    history, headline = run.record.fits[0].history, run.record.headline
    history = history[:: -(-len(history) // MOST_POINTS) or 1]
    panels = {
        HEADLINES[headline]: {"training": f"train_{headline}", "validation": f"val_{headline}"},
        "Loss": {"training": "train_loss", "validation": "val_loss"},
        "On validation data": {
            "precision": "val_precision",
            "recall": "val_recall",
            "F1": "val_f1",
            "AUC": "val_auc",
        },
    }
    for label, keys in panels.items():
        curves = {
            name: [(row["epoch"], row[key]) for row in history if {key, "epoch"} <= row.keys()]
            for name, key in keys.items()
        }
        if drawn := {name: points for name, points in curves.items() if points}:
            yield lines(label, "Epoch", drawn, in_percent=label != "Loss")
