"""Which of our entries stand beside a published number, and whether it holds.

Only a run on the paper's own data and protocol can say.
"""

from collections.abc import Sequence

from bench.evaluation.intervals import macro_f1_interval
from bench.experiment.record import Record
from bench.report.claims import Claim, Claims, Paper
from bench.report.entries import Entry

Pairs = list[tuple[Claim, list[Entry]]]


def beside_each_claim(claims: Claims, entries: Sequence[Entry]) -> Pairs:
    real = [
        entry
        for entry in entries
        if entry.is_real and not entry.is_cut_down and entry.record.preprocess != "centred"
    ]
    return [(claim, _standing_for(claim, real)) for claim in claims.rows]


def _standing_for(claim: Claim, entries: Sequence[Entry]) -> list[Entry]:
    """One for each model, data set and protocol, since a leaky validation score would beat an honest one."""
    rivals: dict[tuple[int, bool, str, str, str], list[Entry]] = {}
    for entry in entries:
        record = entry.record
        if record.model in claim.models and entry.has(claim.needs):
            data = (record.data.name == "folder", record.data.name, record.data.digest)
            rivals.setdefault((claim.models.index(record.model), *data, record.protocol), []).append(entry)

    def merit(entry: Entry) -> tuple[object, ...]:
        changed = sum(word.partition("=")[0] not in ("protocol", "budget") for word in entry.overrides)
        return f"experiment={claim.experiment}" in entry.overrides and changed == 1, *entry.merit

    return [max(rivals[key], key=merit) for key in sorted(rivals)]


def is_comparable(paper: Paper, record: Record) -> bool:
    return record.data.name == paper.inferred_data and record.protocol == "paper"


def comparability(paper: Paper) -> str:
    if paper.inferred_data is None:
        return f"Not comparable: the published rows are on {paper.data}."
    return (
        f"The published rows are on {paper.data}. That this is {paper.inferred_data}, split as in "
        "protocol=paper, is our inference. No other run is comparable."
    )


def outcome(paper: Paper, claim: Claim, entry: Entry) -> str:
    if not is_comparable(paper, entry.record):
        return "not comparable"
    if claim.judged_by == "accuracy" and claim.test_accuracy is not None:
        published, (low, high) = claim.test_accuracy, entry.interval
    elif claim.f1 is not None:
        tested, published = entry.runs[0].tested, claim.f1
        low, high = macro_f1_interval(tested.labels, tested.units, [run.answers for run in entry.runs])
    else:
        return "not comparable"
    if published <= high:
        return "exceeded" if published < low else "reproduced"
    # A smaller budget than the paper's cannot show that its number is out of reach.
    return "fell short" if entry.record.budget == "paper" else f"not reached at {entry.record.budget}"


def verdict(claim: Claim, found: str) -> str:
    """An outcome, with what it rests on."""
    metric = "accuracy" if claim.judged_by == "accuracy" and claim.test_accuracy is not None else "F1"
    return found if found == "not comparable" else f"{metric} {found} (data and split inferred)"
