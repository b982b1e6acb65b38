"""Our results beside a paper's numbers and comparisons."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from bench.console import counted
from bench.report.cells import (
    MACRO,
    MISSING,
    Row,
    Table,
    command_text,
    data_text,
    entry_row,
    fraction_text,
    points_text,
    published_text,
    recipe_text,
    score_cells,
    with_position_removed,
)
from bench.report.claims import Claims, Published
from bench.report.comparisons import Judged
from bench.report.entries import Entry
from bench.report.people import by_action_and_person, time_by_phase
from bench.report.plots import published_against_ours, radar_and_boxes
from bench.report.verdicts import Pairs, comparability, outcome, verdict

PARTS = ("Train", "Validation", "Test")


def claims_table(claims: Claims, pairs: Pairs, entries: Sequence[Entry]) -> Table:
    shown, centred = [entry for _, ours in pairs for entry in ours], with_position_removed(entries)
    scores = (
        list(score_cells(shown[0], centred))[1:] if shown else ["95% interval", *map(str.capitalize, MACRO)]
    )
    is_masks = bool(shown) and shown[0].record.headline == "iou"
    paper, rows = claims.paper, []
    headings = ["Model", *(name + " IoU" * is_masks for name in PARTS), *scores]
    headings += [*["One-vs-rest"] * bool(paper.inferred_data), "Verdict"]
    for claim, ours in pairs:
        published = _published_cells(f"{claim.name}, published", claim, scores)
        rows.append(Row([*published, *[MISSING] * (len(headings) - len(published))], published=True))
        for entry in ours:
            parts = [
                f"{entry.mean(part):.1%}" if part in entry.record.metrics else MISSING
                for part in ("train", "val")
            ]
            cells = [_our_name(entry), *parts, *score_cells(entry, centred).values()]
            if paper.inferred_data:
                is_known = "one_vs_rest_accuracy" in entry.record.metrics["test"]
                cells.append(f"{entry.mean('test', 'one_vs_rest_accuracy'):.1%}" if is_known else MISSING)
            found = outcome(paper, claim, entry)
            rows.append(entry_row(entry, [*cells, verdict(claim, found)], verdict=found))
        if not ours:
            cells = [f"ours: {claim.models[0]}", *[MISSING] * (len(headings) - 2), "not run"]
            rows.append(
                Row(cells, command=f"python -m bench experiment={claim.experiment}", verdict="not run")
            )
    notes = [
        comparability(paper),
        paper.caveat,
        "Of several recipes for one model, the paper's own is shown, or else the plainest and then the "
        "best on validation data. The budget is quick, unless it is named. Scores to the right of the test "
        "column are on the test part. Synthetic runs never appear here.",
    ]
    chart = published_against_ours(pairs, "Test IoU" if is_masks else "Test accuracy, with 95% intervals")
    return Table(
        f"Ours beside the paper's {paper.table}", notes, headings, rows, charts=[chart] if chart else []
    )


def comparisons_table(judged: Sequence[Judged]) -> Table:
    rows = []
    for one in judged:
        name = one.comparison.says + " (ours)" * one.comparison.ours
        if one.pair is None:
            rows.append(Row([name, *[MISSING] * 5, one.verdict], command=one.command, verdict=one.verdict))
            continue
        better, worse = one.pair
        where = f"{data_text(better.record)}, {better.record.protocol}"
        numbers = [f"{better.seconds:.3g} s against {worse.seconds:.3g} s", MISSING, MISSING]
        if found := one.difference:
            p = "< 0.001" if one.p < 0.001 else f"{one.p:.3f}"
            numbers = [points_text(found.estimate), " to ".join(map(points_text, found.interval)), p]
        seeds = str(min(len(better.runs), len(worse.runs)))
        commands = " && ".join(map(command_text, one.pair))
        rows.append(Row([name, where, seeds, *numbers, one.verdict], command=commands, verdict=one.verdict))
    note = (
        "Each is a paired test of two recipes on the same real samples, in points of the score. The "
        "p-values are corrected for all of this paper's tests; the intervals are not. With one seed, the "
        "luck of training is not covered. No detectable difference does not show that there is none."
    )
    headings = ["Claim", "Tested on", "Seeds", "Difference", "95% interval", "p", "Verdict"]
    reasons = [
        f"{one.comparison.says}: undecided, because {one.comparison.unrun_because}."
        for one in judged
        if one.verdict in ("not run", "needs the paper's budget") and one.comparison.unrun_because
    ]
    return Table("Comparisons", [note, *reasons], headings, rows)


def further_tables(claims: Claims, pairs: Pairs) -> Iterator[Table]:
    """Those that only some papers have."""
    if claims.paper.radar:
        note = "The five scores of each row above. Ours are from the first of our entries for that row."
        yield Table("Radar and box plots", [note], [], [], charts=radar_and_boxes(pairs))
    if any(claim.per_class for claim in claims.rows):
        yield _per_class_table(pairs)
    if any(claim.by_person for claim in claims.rows):
        as_published = [
            (claim, [one for one in ours if one.record.protocol == "paper"]) for claim, ours in pairs
        ]
        yield time_by_phase(as_published)
        yield from (by_action_and_person(claim, entry) for claim, ours in as_published for entry in ours)
    if claims.quoted:
        scores = [name.capitalize() for name in MACRO]
        rows = [Row(_published_cells(f"{row.table}: {row.name}", row, scores)) for row in claims.quoted]
        note = "These come from other papers, or from data that we lack, and have no experiment."
        yield Table("Further published rows", [note], ["Row", *PARTS, *scores], rows, folded=True)


def _published_cells(name: str, row: Published, scores: Sequence[str]) -> list[str]:
    accuracies = map(published_text, (row.train_accuracy, row.val_accuracy, row.test_accuracy))
    return [name, *accuracies, *map(fraction_text, row.scores_under(scores))]


def _our_name(entry: Entry) -> str:
    record, seeds = entry.record, counted(len(entry.runs), "seed")
    return f"ours: {recipe_text(entry)} on {data_text(record)}, {record.protocol} protocol, {seeds}"


def _per_class_table(pairs: Pairs) -> Table:
    classes = list(dict.fromkeys(name for claim, _ in pairs for name in claim.per_class))
    rows = []
    for claim, ours in pairs:
        published = [_triple(claim.per_class.get(name, ())[:3]) for name in classes]
        rows.append(
            Row([f"{claim.name}, published", *published, _triple(claim.weighted or ())], published=True)
        )
        rows += [
            Row(
                [
                    _our_name(entry),
                    *(_triple(_class_means(entry, name)) for name in classes),
                    _triple(_weighted(entry)),
                ]
            )
            for entry in ours
        ]
    note = (
        "Each cell is precision, recall and F1, in percent. The last column weights the classes by their "
        "samples."
    )
    return Table("By class", [note], ["Model", *classes, "Weighted"], rows, folded=True)


def _weighted(entry: Entry) -> list[float]:
    support = Counter(row.label for row in entry.runs[0].tested.rows)
    by_class = [_class_means(entry, name) for name in support]
    return [fmean(column, list(support.values())) for column in zip(*by_class, strict=True)]


def _class_means(entry: Entry, name: str) -> list[float]:
    if name not in entry.record.per_class:
        return []
    return [fmean(run.record.per_class[name][metric] for run in entry.runs) for metric in MACRO]


def _triple(scores: Sequence[float]) -> str:
    return "/".join(f"{100 * score:.0f}" for score in scores) or MISSING
