"""Whether a published number holds. Only a run on the paper's own data and protocol can say."""

from bench.evaluation.intervals import macro_f1_interval
from bench.experiment.record import Record
from bench.report.claims import Claim, Paper
from bench.report.entries import Entry


def is_comparable(paper: Paper, record: Record) -> bool:
    return record.data.name == paper.inferred_data and record.protocol == "paper"


def comparability(paper: Paper) -> str:
    if paper.inferred_data is None:
        return f"Not comparable: the published rows are on {paper.data}."
    return (
        f"The published rows are on {paper.data}. That this is {paper.inferred_data}, split as in "
        "protocol=paper, is our inference. No other run is comparable."
    )


def verdict(paper: Paper, claim: Claim, entry: Entry) -> str:
    if not is_comparable(paper, entry.record):
        return "not comparable"
    if claim.judged_by == "accuracy" and claim.test_accuracy is not None:
        published, (low, high), metric = claim.test_accuracy, entry.interval, "accuracy"
    elif claim.f1 is None:
        return "nothing published"
    else:
        published, (low, high), metric = (
            claim.f1,
            macro_f1_interval([run.predictions for run in entry.runs]),
            "F1",
        )
    if published < low:
        outcome = "exceeded"
    elif published <= high:
        outcome = "reproduced"
    else:
        # A smaller budget than the paper's cannot show that its number is out of reach.
        outcome = "fell short" if entry.record.budget == "paper" else f"not reached at {entry.record.budget}"
    return f"{metric} {outcome} (data and split inferred)"
