"""The report's contents as plain tables, which the HTML and the Markdown page both show."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field

from bench.experiment.record import Record
from bench.report.claims import Claim, Claims, Paper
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


@dataclass(frozen=True)
class Section:
    task: str
    paper: Paper | None
    tables: list[Table] = field(default_factory=list)


def sections(entries: Sequence[Entry], claims: dict[str, Claims]) -> list[Section]:
    found = []
    for task in sorted({*claims, *(entry.record.task for entry in entries)}):
        own = [entry for entry in entries if entry.record.task == task]
        section = Section(task, claims[task].paper if task in claims else None)
        if task in claims:
            section.tables.append(_beside_the_paper(task, claims[task], own))
        boards: dict[tuple[bool, str, str, str], list[Entry]] = {}
        for entry in own:
            data = entry.record.data
            boards.setdefault((data.synthetic, data.name, data.digest, entry.record.split.digest), []).append(
                entry
            )
        section.tables.extend(_leaderboard(boards[key]) for key in sorted(boards))
        found.append(section)
    return found


def interval_text(interval: tuple[float, float]) -> str:
    return f"{interval[0] * 100:.1f}–{interval[1]:.1%}"


def data_text(record: Record) -> str:
    return f"{record.data.name} (synthetic)" if record.data.synthetic else record.data.name


def split_text(record: Record) -> str:
    return f"{record.split.samples['test']} test samples in {record.split.groups['test']} groups"


def _beside_the_paper(task: str, claims: Claims, entries: Sequence[Entry]) -> Table:
    real = [entry for entry in entries if not entry.record.data.synthetic and not entry.outdated]
    rows = []
    for claim in claims.rows:
        rows.append(_published_row(claim))
        for model in claim.models:
            if candidates := [entry for entry in real if entry.record.model == model]:
                rows.append(_our_row(max(candidates, key=lambda entry: entry.mean("val"))))
        if rows[-1].published:
            rows.append(
                Row(["ours: not run", *[MISSING] * 7], command=f"python -m bench task={task} {claim.run}")
            )
    notes = [
        f"Not comparable: the published rows are on {claims.paper.data}, and ours are not.",
        claims.paper.caveat,
        "Of several recipes for one model, the best on validation data is shown. Our precision, recall and "
        "F1 are macro means on the test part. Synthetic runs never appear here.",
    ]
    headings = ["Model", "Train", "Validation", "Test", "95% interval", "Precision", "Recall", "F1"]
    return Table(f"Ours beside the paper's {claims.paper.table}", notes, headings, rows)


def _published_row(claim: Claim) -> Row:
    accuracies = (claim.train_accuracy, claim.val_accuracy, claim.test_accuracy)
    cells = [MISSING if accuracy is None else f"{accuracy:.2%}" for accuracy in accuracies]
    return Row(
        [f"{claim.name}, published", *cells, MISSING, *(f"{getattr(claim, name):.3f}" for name in MACRO)],
        True,
    )


def _our_row(entry: Entry) -> Row:
    record = entry.record
    seeds = f"{len(entry.runs)} seed{'s' if len(entry.runs) > 1 else ''}"
    setting = ", ".join(filter(None, [record.data.name, record.protocol, record.budget, seeds]))
    accuracies = [f"{entry.mean(part):.1%}" for part in ("train", "val")]
    return Row([f"ours: {record.model} ({setting})", *accuracies, *_test_cells(entry)])


def _leaderboard(entries: Sequence[Entry]) -> Table:
    first = entries[0].record
    rows = []
    for entry in sorted(entries, key=lambda entry: (-entry.mean("test"), entry.record.id)):
        record = entry.record
        recipe = ", ".join(filter(None, [record.augmentation, record.optimizer, record.budget]))
        name = f"{record.model} ({recipe}){', older code' if entry.outdated else ''}"
        parameters = record.fits[0].parameters
        cost = [f"{parameters / 1e6:.2f} M" if parameters else MISSING, f"{entry.fit_seconds:.0f} s"]
        bar = (entry.interval[0], entry.mean("test"), entry.interval[1])
        rows.append(
            Row([name, *_test_cells(entry), str(len(entry.runs)), *cost], command=_command(entry), bar=bar)
        )
    notes = [f"{split_text(first)}. Intervals cover the choice of groups and, given several, of seeds."]
    if first.data.synthetic:
        notes.insert(0, "Synthetic data: these scores say nothing about real photos.")
    if first.data.credit:
        notes.append(f"Data: {first.data.credit}")
    scores = [HEADLINES[first.headline], "95% interval", "Precision", "Recall", "F1"]
    title = f"All runs on {data_text(first)}, protocol {first.protocol}, split {first.split.digest[:6]}"
    return Table(
        title, notes, ["Model", *scores, "Seeds", "Parameters", "Training"], rows, first.data.synthetic
    )


def _test_cells(entry: Entry) -> list[str]:
    macro = [f"{entry.mean('test', name):.3f}" for name in MACRO]
    return [f"{entry.mean('test'):.1%}", interval_text(entry.interval), *macro]


def _command(entry: Entry) -> str:
    if len(entry.runs) == 1:
        return entry.record.command
    words = [word for word in shlex.split(entry.record.command) if not word.startswith("seed=")]
    seeds = ",".join(str(run.record.seed) for run in entry.runs)
    return shlex.join([*words[:3], "-m", *words[3:], f"seed={seeds}"])
