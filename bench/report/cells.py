"""The plain tables that the HTML page, the Markdown page and the terminal all show."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from bench.experiment.record import Record
from bench.report.entries import Entry

MISSING = "–"
MACRO = ("precision", "recall", "f1")
HEADLINES = {"accuracy": "Accuracy", "iou": "IoU"}
OF_STRANGERS = {
    "enrolled_identified": "Enrolled, named",
    "strangers_rejected": "Strangers, rejected",
    "stranger_eer": "Stranger EER",
}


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
    folded: bool = False
    """Whether a page shows only its title until it is opened."""
    lines: dict[str, list[tuple[int, float]]] = field(default_factory=dict)
    """Accuracy against a count, to draw."""


def interval_text(interval: tuple[float, float]) -> str:
    return f"{interval[0] * 100:.1f}–{interval[1]:.1%}"


def published_text(accuracy: float | None) -> str:
    """Without the decimals that a paper which prints 0.91 never gave."""
    return MISSING if accuracy is None else f"{accuracy:.2%}".replace(".00%", "%")


def fraction_text(score: float | None) -> str:
    return MISSING if score is None else f"{score:.3f}"


def data_text(record: Record) -> str:
    remark = "synthetic" if record.data.synthetic else record.data.remark
    return f"{record.data.name} ({remark})" if remark else record.data.name


def split_text(record: Record) -> str:
    folds = len({fit.fold for fit in record.fits})
    tested = f"{record.split.samples['test']} test samples in {record.split.groups['test']} groups"
    return tested if folds == 1 else f"{tested}, over {folds} folds"


def provenance(record: Record) -> list[str]:
    """What a model's name does not say of where its weights and masks came from."""
    method = record.config["model"].get("method", {}) if isinstance(record.config["model"], dict) else {}
    from_scratch = any(method.get(part, {}).get("pretrained") is False for part in ("network", "features"))
    return ["from scratch"] * from_scratch + (
        [f"masks by {record.segmenter.model}"] if record.segmenter else []
    )


def recipe_text(entry: Entry) -> str:
    record = entry.record
    choices = [record.preprocess, record.augmentation, record.optimizer, record.search, record.budget]
    details = ", ".join(filter(None, [*choices, *provenance(record)]))
    return f"{record.model}{f' ({details})' * bool(details)}{', older code' if entry.outdated else ''}"


def further_scores(seeds: Sequence[Record]) -> dict[str, str]:
    """What stands beside the headline score, by heading. It depends on the task."""
    first, test = seeds[0], seeds[0].metrics["test"]

    def mean(metric: str, style: str) -> str:
        return (
            format(fmean(seed.metrics["test"][metric] for seed in seeds), style)
            if metric in test
            else MISSING
        )

    if "eer" not in test:
        cells = {name.capitalize(): mean(name, ".3f") for name in MACRO}
        return cells | ({"AUC": mean("auc", ".3f")} if first.config["task"]["kind"] == "clip" else {})
    names = OF_STRANGERS if "stranger_eer" in test else {"frame_accuracy": "Per frame", "eer": "EER"}
    cells = {heading: mean(metric, ".1%") for metric, heading in names.items()}
    return cells | {"Palm alone": f"{first.shortcut.accuracy:.1%}" if first.shortcut else MISSING}


def score_cells(entry: Entry, others: Sequence[Entry]) -> dict[str, str]:
    """By heading. `others` are searched for the same recipe with position removed."""
    cells = {HEADLINES[entry.record.headline]: f"{entry.mean('test'):.1%}"}
    cells |= {"95% interval": interval_text(entry.interval)} | further_scores(
        [run.record for run in entry.runs]
    )
    if "Palm alone" in cells:
        twins = (other for other in others if other.record.preprocess == "centred" and not other.outdated)
        twin = next((other for other in twins if other.is_like(entry, but_for="preprocess")), None)
        cells["Position removed"] = f"{twin.mean('test'):.1%}" if twin else MISSING
    return cells


def command_text(entry: Entry) -> str:
    if len(entry.runs) == 1:
        return entry.record.command
    words = [word for word in shlex.split(entry.record.command) if not word.startswith("seed=")]
    seeds = ",".join(str(run.record.seed) for run in entry.runs)
    return shlex.join([*words[:3], "-m", *words[3:], f"seed={seeds}"])
