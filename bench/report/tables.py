"""The report's contents: for each task, the paper's numbers, and the runs that rank together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from bench.experiment.record import Record
from bench.report.beside import beside_the_paper
from bench.report.cells import (
    MISSING,
    Row,
    Table,
    command_text,
    data_text,
    recipe_text,
    score_cells,
    split_text,
)
from bench.report.claims import Claims, Paper
from bench.report.entries import Entry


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
            section.tables.extend(beside_the_paper(claims[task], own))
        boards: dict[tuple[bool, str, str, str], list[Entry]] = {}
        for entry in sorted(own, key=lambda entry: (-entry.mean("test"), entry.record.id)):
            if not entry.is_cut_down:
                boards.setdefault(entry.board, []).append(entry)
        for key in sorted(boards):
            section.tables.append(_leaderboard(boards[key]))
            if tried := [entry for entry in boards[key] if entry.record.robustness]:
                section.tables.append(_robustness(tried))
        found.append(section)
    # What has been run comes first.
    return sorted(found, key=lambda section: all(entry.record.task != section.task for entry in entries))


def robustness_cells(records: Sequence[Record]) -> dict[str, str]:
    """For each change, the mean accuracy over its levels and over the runs."""
    return {
        change.capitalize(): f"{fmean(fmean(record.robustness[change]) for record in records):.1%}"
        for change in records[0].robustness
    }


def _leaderboard(entries: Sequence[Entry]) -> Table:
    first = entries[0].record
    rows, scores = [], {entry.record.id: score_cells(entry, entries) for entry in entries}
    for entry in entries:
        parameters = entry.record.fits[0].parameters
        cost = [f"{parameters / 1e6:.2f} M" if parameters else MISSING, f"{entry.fit_seconds:.0f} s"]
        cells = [recipe_text(entry), *scores[entry.record.id].values(), str(len(entry.runs)), *cost]
        bar = (entry.interval[0], entry.mean("test"), entry.interval[1])
        rows.append(Row(cells, command=command_text(entry), bar=bar))
    notes = [f"{split_text(first)}. Intervals cover the choice of groups and, given several, of seeds."]
    if first.data.synthetic:
        notes.insert(0, "Synthetic data: these scores say nothing about real photos.")
    if first.data.credit:
        notes.append(f"Data: {first.data.credit}")
    headings = ["Model", *scores[first.id], "Seeds", "Parameters", "Training"]
    return Table(f"All runs {_where(first)}", notes, headings, rows, first.data.synthetic)


def _robustness(entries: Sequence[Entry]) -> Table:
    first = entries[0].record
    cells = [robustness_cells([run.record for run in entry.runs]) for entry in entries]
    rows = [
        Row([recipe_text(entry), *own.values(), str(len(entry.runs))], command=command_text(entry))
        for entry, own in zip(entries, cells, strict=True)
    ]
    note = "Accuracy on changed test photos: the mean over three levels of each change, and over seeds."
    return Table(
        f"Robustness {_where(first)}", [note], ["Model", *cells[0], "Seeds"], rows, first.data.synthetic
    )


def _where(record: Record) -> str:
    return f"on {data_text(record)}, protocol {record.protocol}, split {record.split.digest[:6]}"
