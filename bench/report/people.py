"""The gesture-identity paper's further tables: by action and person, time by phase, and more enrolment."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from bench.evaluation.biometrics import accuracy_by_action_and_person
from bench.report.cells import MISSING, Row, Table, command_text, data_text, published_text, recipe_text
from bench.report.claims import Claim, Claims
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
        rows += [Row([f"ours: {recipe_text(entry)}", *_seconds_cells(_seconds(entry))]) for entry in ours]
    note = (
        "Seconds, under protocol=paper. The published ones are for far more frames, on a GTX 1080 Ti, so "
        "compare within each source only. Runs share their features, and each is charged for them in full: "
        "the number of frames times the time that one takes. A fine-tuned network is charged for its frozen "
        "layers only where they were not yet cached."
    )
    return Table("Time by phase", [note], ["Model", *map(str.capitalize, PHASES), "Total"], rows)


def more_enrolment(claims: Claims, entries: Sequence[Entry]) -> Iterator[Table]:
    """A curve for each recipe that was run at several values of `protocol.enrolled`."""
    by_data: dict[tuple[bool, str, str], dict[str, list[Entry]]] = {}
    for entry in entries:
        if not entry.outdated:
            data = entry.record.data
            own = by_data.setdefault((data.synthetic, data.digest, entry.record.protocol), {})
            own.setdefault(entry.recipe_without("protocol"), []).append(entry)
    for (synthetic, _, protocol), by_recipe in sorted(by_data.items()):
        curves = [
            sorted(own, key=_enrolled) for own in by_recipe.values() if len(set(map(_enrolled, own))) > 1
        ]
        if not curves:
            continue
        counts = sorted({_enrolled(entry) for curve in curves for entry in curve})
        lines = {
            recipe_text(own[0]): [(_enrolled(entry), entry.mean("test")) for entry in own] for own in curves
        }
        rows = [
            Row(
                [name, *(_percent(dict(points).get(count, np.nan)) for count in counts)],
                command=command_text(own[0]),
            )
            for (name, points), own in zip(lines.items(), curves, strict=False)
        ]
        notes = ["Test accuracy, by the number of recordings of each person that a fit learns from."]
        if claims.more_data and not synthetic:
            published = ", ".join(map(published_text, claims.more_data))
            notes.append(
                f"The paper's VGG-16, on one of its actions, with one to five times its data: {published}."
            )
        title = f"More enrolment, on {data_text(curves[0][0].record)}, protocol {protocol}"
        yield Table(title, notes, ["Model", *map(str, counts)], rows, synthetic, lines=lines)


def _enrolled(entry: Entry) -> int:
    record = entry.record
    return round(record.split.samples["train"] / len(record.fits) / len(record.data.classes))


def _seconds(entry: Entry) -> dict[str, float]:
    records = [run.record for run in entry.runs]
    if not entry.record.fits[0].seconds:
        return {
            "training": entry.fit_seconds,
            "recognition": fmean(one.timings["predict_test"] for one in records),
        }
    return {
        phase: fmean(sum(fit.seconds.get(phase, 0) for fit in record.fits) for record in records)
        for phase in PHASES
    }


def _seconds_cells(seconds: dict[str, float]) -> list[str]:
    values = [*(seconds.get(phase, 0) for phase in PHASES), sum(seconds.values())]
    return [MISSING if value < 0.005 else f"{value:,.{2 if value < 10 else 0}f}" for value in values]


def _percent(share: float) -> str:
    return MISSING if np.isnan(share) else f"{share:.1%}"
