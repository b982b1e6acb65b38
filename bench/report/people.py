"""The gesture-identity paper's further tables: by action and person, time by phase, and more enrolment."""

from collections.abc import Iterator, Sequence

import numpy as np

from bench.evaluation.biometrics import accuracy_by_action_and_person
from bench.report.cells import MISSING, Row, Table, data_text, entry_row, published_text, recipe_text
from bench.report.charts import lines
from bench.report.claims import Claim
from bench.report.entries import Entry

PHASES = ("features", "reduction", "training", "recognition")


def by_action_and_person(claim: Claim, entry: Entry) -> Table:
    actions, people, cells = accuracy_by_action_and_person(
        [row for run in entry.runs for row in run.predictions]
    )
    rows = [
        Row([name, *map(_percent, [*own, np.nanmean(own)])])
        for name, own in zip([*actions, "Mean"], [*cells, np.nanmean(cells, axis=0)], strict=True)
    ]
    notes = [
        f"Accuracy on test recordings of {data_text(entry.record)}. Means are over cells, as in the paper."
    ]
    if claim.by_person:
        published = ", ".join(map(published_text, claim.by_person))
        notes.append(f"The paper's means, for its own four people and ten actions: {published}.")
    return Table(f"{claim.name}, by action and person", notes, ["Action", *people, "Mean"], rows, folded=True)


def time_by_phase(pairs: Sequence[tuple[Claim, list[Entry]]]) -> Table:
    rows = []
    for claim, ours in pairs:
        if claim.seconds:
            rows.append(Row([f"{claim.name}, published", *_seconds_cells(claim.seconds)], published=True))
        rows += [
            Row([f"ours: {recipe_text(entry)}", *_seconds_cells(entry.seconds_by_phase)]) for entry in ours
        ]
    note = (
        "Seconds, under protocol=paper. The published ones are for far more frames, on a GTX 1080 Ti, so "
        "compare within each source only. Runs share their features, and each is charged for them in full: "
        "the number of frames times the time that one takes. A fine-tuned network is charged for its frozen "
        "layers only where they were not yet cached."
    )
    return Table("Time by phase (Table 9)", [note], ["Model", *map(str.capitalize, PHASES), "Total"], rows)


def more_enrolment(entries: Sequence[Entry]) -> Iterator[Table]:
    """A curve for each recipe that was run at several values of `protocol.enrolled`."""
    by_data: dict[tuple[bool, str, str], dict[str, dict[int, Entry]]] = {}
    for entry in entries if any(entry.is_cut_down for entry in entries) else ():
        if not entry.outdated:
            data = entry.record.data
            own = by_data.setdefault((data.synthetic, data.digest, entry.record.protocol), {})
            own.setdefault(entry.recipe_without("protocol"), {})[_enrolled(entry)] = entry
    for (synthetic, _, protocol), by_recipe in sorted(by_data.items()):
        curves = sorted((dict(sorted(own.items())) for own in by_recipe.values() if len(own) > 1), key=_name)
        if not curves:
            continue
        counts = sorted({count for curve in curves for count in curve})
        rows = [
            entry_row(
                own[min(own)],
                [_name(own), *(_percent(own[n].mean("test") if n in own else np.nan) for n in counts)],
            )
            for own in curves
        ]
        points = {
            _name(own): [(float(count), one.mean("test")) for count, one in own.items()] for own in curves
        }
        chart = lines("Test accuracy", "Recordings enrolled for each person", points, dots=True, width=560)
        note = (
            "Test accuracy, by the number of each person's recordings that a fit learns from. It is our "
            "Table 10."
        )
        title = f"More enrolment, on {data_text(curves[0][min(curves[0])].record)}, protocol {protocol}"
        yield Table(title, [note], ["Model", *map(str, counts)], rows, synthetic, charts=[chart])


def _name(curve: dict[int, Entry]) -> str:
    return recipe_text(curve[min(curve)])


def _enrolled(entry: Entry) -> int:
    record = entry.record
    return round(record.split.samples.get("train", 0) / len(record.fits) / len(record.data.classes))


def _seconds_cells(seconds: dict[str, float]) -> list[str]:
    values = [*(seconds.get(phase, 0) for phase in PHASES), sum(seconds.values())]
    return [MISSING if value < 0.005 else f"{value:,.{2 if value < 10 else 0}f}" for value in values]


def _percent(share: float) -> str:
    return MISSING if np.isnan(share) else f"{share:.1%}"
