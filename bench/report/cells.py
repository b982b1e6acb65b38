"""The plain tables that the HTML page, the Markdown page and the terminal all show."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from bench.experiment.record import Record
from bench.report.charts import Chart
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
    run: str = ""
    """The id of the run that its first cell leads to."""
    verdict: str = ""
    """What its last cell comes to, in a word or two."""


@dataclass(frozen=True)
class Table:
    title: str
    notes: list[str]
    headings: list[str]
    rows: list[Row]
    synthetic: bool = False
    folded: bool = False
    """Whether a page shows only its title until it is opened."""
    charts: list[Chart] = field(default_factory=list)
    is_leaderboard: bool = False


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


def provenance(entry: Entry) -> list[str]:
    """What a model's name does not say of its weights, its masks and its settings."""
    record, keys = entry.record, ("model.network.pretrained", "model.features.pretrained")
    from_scratch = ["from scratch"] * any(entry.setting(key) == "false" for key in keys)
    masks = [f"masks by {record.segmenter.model}"] if record.segmenter else []
    unsaid = (*keys, "segmenter.", "protocol.enrolled", "data.", "split.")
    return [
        *from_scratch,
        *masks,
        *(word.removeprefix("model.") for word in entry.tweaks if not word.startswith(unsaid)),
    ]


def recipe_text(entry: Entry) -> str:
    record = entry.record
    choices = [record.preprocess, record.augmentation, record.optimizer, record.search]
    budget = f"budget={record.budget}" * (record.budget not in (None, "quick"))
    details = ", ".join(filter(None, [*choices, budget, *provenance(entry)]))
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


def score_cells(entry: Entry, centred: Mapping[tuple[object, str], Entry]) -> dict[str, str]:
    """By heading. `centred` is from `with_position_removed`."""
    cells = {
        HEADLINES[entry.record.headline]: f"{entry.mean('test'):.1%}",
        "95% interval": interval_text(entry.interval),
    }
    cells |= further_scores([run.record for run in entry.runs])
    if "Palm alone" in cells:
        twin = centred.get((entry.board, entry.recipe_without("preprocess")))
        cells["Position removed"] = f"{twin.mean('test'):.1%}" if twin else MISSING
    return cells


def with_position_removed(entries: Sequence[Entry]) -> dict[tuple[object, str], Entry]:
    centred = (entry for entry in entries if entry.record.preprocess == "centred" and not entry.outdated)
    return {(entry.board, entry.recipe_without("preprocess")): entry for entry in centred}


def robustness_cells(records: Sequence[Record]) -> dict[str, str]:
    """For each change, the mean accuracy over its levels and over the runs."""
    return {
        change.capitalize(): f"{fmean(fmean(record.robustness[change]) for record in records):.1%}"
        for change in records[0].robustness
    }


def command_text(entry: Entry) -> str:
    if len(entry.runs) == 1:
        return entry.record.command
    seeds = ",".join(str(run.record.seed) for run in entry.runs)
    return shlex.join(["python", "-m", "bench", "-m", *entry.overrides, f"seed={seeds}"])


def entry_row(entry: Entry, cells: list[str], with_bar: bool = False, verdict: str = "") -> Row:
    bar = (entry.interval[0], entry.mean("test"), entry.interval[1]) if with_bar else None
    return Row(cells, command=command_text(entry), bar=bar, run=entry.record.id, verdict=verdict)


def points_text(difference: float) -> str:
    return f"{100 * difference:+.1f}".replace("-", "−")
