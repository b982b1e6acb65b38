"""The plain tables that the HTML page, the Markdown page and the terminal all show."""

import shlex
from dataclasses import dataclass

from bench.experiment.record import Record
from bench.report.entries import Entry

MISSING = "–"
MACRO = ("precision", "recall", "f1")
HEADLINES = {"accuracy": "Accuracy", "iou": "IoU"}


@dataclass(frozen=True)
class Row:
    cells: list[str]
    published: bool = False
    command: str = ""
    bar: tuple[float, float, float] | None = None
    """Low, score and high, to draw."""


@dataclass(frozen=True)
class Table:
    title: str
    notes: list[str]
    headings: list[str]
    rows: list[Row]
    synthetic: bool = False


def interval_text(interval: tuple[float, float]) -> str:
    return f"{interval[0] * 100:.1f}–{interval[1]:.1%}"


def published_text(accuracy: float) -> str:
    """Without the decimals that a paper which prints 0.91 never gave."""
    return f"{accuracy:.2%}".replace(".00%", "%")


def data_text(record: Record) -> str:
    return f"{record.data.name} (synthetic)" if record.data.synthetic else record.data.name


def split_text(record: Record) -> str:
    folds = len({fit.fold for fit in record.fits})
    tested = f"{record.split.samples['test']} test samples in {record.split.groups['test']} groups"
    return tested if folds == 1 else f"{tested}, over {folds} folds"


def recipe_text(entry: Entry) -> str:
    record = entry.record
    choices = [record.preprocess, record.augmentation, record.optimizer, record.search, record.budget]
    return f"{record.model} ({', '.join(filter(None, choices))}){', older code' if entry.outdated else ''}"


def score_cells(entry: Entry) -> list[str]:
    macro = [f"{entry.mean('test', name):.3f}" for name in MACRO]
    return [f"{entry.mean('test'):.1%}", interval_text(entry.interval), *macro]


def command_text(entry: Entry) -> str:
    if len(entry.runs) == 1:
        return entry.record.command
    words = [word for word in shlex.split(entry.record.command) if not word.startswith("seed=")]
    seeds = ",".join(str(run.record.seed) for run in entry.runs)
    return shlex.join([*words[:3], "-m", *words[3:], f"seed={seeds}"])
