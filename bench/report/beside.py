"""Our results beside a paper's."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from bench.report.cells import (
    MACRO,
    MISSING,
    Row,
    Table,
    command_text,
    data_text,
    fraction_text,
    provenance,
    published_text,
    score_cells,
)
from bench.report.claims import Claim, Claims
from bench.report.entries import Entry
from bench.report.people import by_action_and_person, more_enrolment, time_by_phase
from bench.report.verdicts import comparability, verdict

PROTOCOLS = ("paper", "strict")


def beside_the_paper(claims: Claims, entries: Sequence[Entry]) -> Iterator[Table]:
    real = [
        entry
        for entry in entries
        if not (entry.record.data.synthetic or entry.outdated or entry.is_cut_down)
        and entry.record.protocol in PROTOCOLS
    ]
    pairs = [(claim, _best_recipes(claim, real)) for claim in claims.rows]
    yield _headline_table(claims, pairs, real)
    if any(claim.per_class for claim in claims.rows):
        yield _per_class_table(pairs)
    if any(claim.by_person for claim in claims.rows):
        as_published = [
            (claim, [one for one in ours if one.record.protocol == "paper"]) for claim, ours in pairs
        ]
        yield time_by_phase(as_published)
        yield from (by_action_and_person(claim, entry) for claim, ours in as_published for entry in ours)
    yield from more_enrolment(claims, entries)


def _best_recipes(claim: Claim, entries: Sequence[Entry]) -> list[Entry]:
    """One for each model, data set and protocol, since a leaky validation score would beat an honest one."""
    rivals: dict[tuple[int, str, str], list[Entry]] = {}
    for entry in entries:
        record = entry.record
        if record.model in claim.models and record.preprocess != "centred":
            key = (claim.models.index(record.model), record.data.name, record.protocol)
            rivals.setdefault(key, []).append(entry)
    return [max(rivals[key], key=_merit) for key in sorted(rivals)]


def _merit(entry: Entry) -> tuple[float, int]:
    """With no validation data to choose on, the recipe with the fewest changes."""
    return entry.mean("val") if "val" in entry.record.metrics else 0, -entry.record.command.count("=")


def _headline_table(
    claims: Claims, pairs: Sequence[tuple[Claim, list[Entry]]], entries: Sequence[Entry]
) -> Table:
    shown = [entry for _, ours in pairs for entry in ours]
    scores = (
        list(score_cells(shown[0], entries))[1:] if shown else ["95% interval", *map(str.capitalize, MACRO)]
    )
    is_masks = bool(shown) and shown[0].record.headline == "iou"
    headings = ["Model", *(name + " IoU" * is_masks for name in ("Train", "Validation", "Test")), *scores]
    paper, rows = claims.paper, []
    if paper.inferred_data:
        headings += ["One-vs-rest", "Verdict"]
    for claim, ours in pairs:
        accuracies = map(published_text, (claim.train_accuracy, claim.val_accuracy, claim.test_accuracy))
        published = [f"{claim.name}, published", *accuracies, *map(fraction_text, claim.scores_under(scores))]
        rows.append(Row([*published, *[MISSING] * (len(headings) - len(published))], published=True))
        for entry in ours:
            parts = [
                f"{entry.mean(part):.1%}" if part in entry.record.metrics else MISSING
                for part in ("train", "val")
            ]
            cells = [_our_name(entry), *parts, *score_cells(entry, entries).values()]
            if paper.inferred_data:
                cells += [f"{entry.mean('test', 'one_vs_rest_accuracy'):.1%}", verdict(paper, claim, entry)]
            rows.append(Row(cells, command=command_text(entry)))
        if not ours:
            blanks = [MISSING] * (len(headings) - 1)
            rows.append(
                Row(["ours: not run", *blanks], command=f"python -m bench experiment={claim.experiment}")
            )
    notes = [
        comparability(paper),
        paper.caveat,
        "Of several recipes for one model, the best on validation data is shown. Scores to the right of the "
        "test column are on the test part. Synthetic runs never appear here.",
    ]
    return Table(f"Ours beside the paper's {paper.table}", notes, headings, rows)


def _our_name(entry: Entry) -> str:
    record = entry.record
    seeds = f"{len(entry.runs)} seed{'s' if len(entry.runs) > 1 else ''}"
    setting = ", ".join(
        filter(None, [data_text(record), record.protocol, record.budget, *provenance(record), seeds])
    )
    return f"ours: {record.model} ({setting})"


def _per_class_table(pairs: Sequence[tuple[Claim, list[Entry]]]) -> Table:
    classes = list(dict.fromkeys(name for claim, _ in pairs for name in claim.per_class))
    rows = []
    for claim, ours in pairs:
        published = [_triple(claim.per_class.get(name, ())[:3]) for name in classes]
        rows.append(Row([f"{claim.name}, published", *published], published=True))
        rows += [
            Row([_our_name(entry), *(_triple(_class_means(entry, name)) for name in classes)])
            for entry in ours
        ]
    return Table(
        "By class", ["Each cell is precision, recall and F1, in percent."], ["Model", *classes], rows
    )


def _class_means(entry: Entry, name: str) -> list[float]:
    if name not in entry.record.per_class:
        return []
    return [fmean(run.record.per_class[name][metric] for run in entry.runs) for metric in MACRO]


def _triple(scores: Sequence[float]) -> str:
    return "/".join(f"{100 * score:.0f}" for score in scores) or MISSING
