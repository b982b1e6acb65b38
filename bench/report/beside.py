"""Our results beside a paper's."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from bench.report.cells import MACRO, MISSING, Row, Table, command_text, published_text, score_cells
from bench.report.claims import Claim, Claims
from bench.report.entries import Entry
from bench.report.verdicts import comparability, verdict


def beside_the_paper(claims: Claims, entries: Sequence[Entry]) -> Iterator[Table]:
    real = [entry for entry in entries if not entry.record.data.synthetic and not entry.outdated]
    pairs = [(claim, _best_recipes(claim, real)) for claim in claims.rows]
    yield _headline_table(claims, pairs)
    if any(claim.per_class for claim in claims.rows):
        yield _per_class_table(pairs)


def _best_recipes(claim: Claim, entries: Sequence[Entry]) -> list[Entry]:
    """One for each model, data set and protocol, since a leaky validation score would beat an honest one."""
    rivals: dict[tuple[int, str, str], list[Entry]] = {}
    for entry in entries:
        record = entry.record
        if record.model in claim.models:
            key = (claim.models.index(record.model), record.data.name, record.protocol)
            rivals.setdefault(key, []).append(entry)
    return [max(rivals[key], key=lambda entry: entry.mean("val")) for key in sorted(rivals)]


def _headline_table(claims: Claims, pairs: Sequence[tuple[Claim, list[Entry]]]) -> Table:
    headings = ["Model", "Train", "Validation", "Test", "95% interval", "Precision", "Recall", "F1"]
    paper, rows = claims.paper, []
    if paper.inferred_data:
        headings += ["One-vs-rest", "Verdict"]
    for claim, ours in pairs:
        published = _published_cells(claim)
        rows.append(Row([*published, *[MISSING] * (len(headings) - len(published))], published=True))
        for entry in ours:
            accuracies = [f"{entry.mean(part):.1%}" for part in ("train", "val")]
            cells = [_our_name(entry), *accuracies, *score_cells(entry)]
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
        "Of several recipes for one model, the best on validation data is shown. Our precision, recall and "
        "F1 are macro means on the test part. Synthetic runs never appear here.",
    ]
    return Table(f"Ours beside the paper's {paper.table}", notes, headings, rows)


def _published_cells(claim: Claim) -> list[str]:
    accuracies = (claim.train_accuracy, claim.val_accuracy, claim.test_accuracy)
    cells = [MISSING if accuracy is None else published_text(accuracy) for accuracy in accuracies]
    macro = [f"{getattr(claim, name):.3f}" for name in MACRO]
    return [f"{claim.name}, published", *cells, MISSING, *macro]


def _our_name(entry: Entry) -> str:
    record = entry.record
    seeds = f"{len(entry.runs)} seed{'s' if len(entry.runs) > 1 else ''}"
    setting = ", ".join(filter(None, [record.data.name, record.protocol, record.budget, seeds]))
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
