"""What a command says when it ends, read from the records on disk."""

from collections.abc import Sequence

from rich import box
from rich.table import Table

from bench.console import console
from bench.experiment.job import Job
from bench.experiment.record import Record
from bench.report.claims import Claim, all_claims
from bench.report.tables import HEADLINES, MACRO, data_text, interval_text, split_text


def print_results(results: Sequence[tuple[Job, Record]]) -> None:
    tables: dict[tuple[str, ...], list[tuple[Job, Record]]] = {}
    for job, record in results:
        tables.setdefault((record.task, record.data.digest, record.split.digest), []).append((job, record))
    for comparable in tables.values():
        _print_table(comparable)


def _print_table(results: Sequence[tuple[Job, Record]]) -> None:
    first = results[0][1]
    console.print(
        f"\n{first.task} on {data_text(first)}, protocol={first.protocol}: {split_text(first)}",
        style="bold",
    )
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Run", overflow="fold")
    means = ("Macro P", "Macro R", "Macro F1") if first.per_class else ("Precision", "Recall", "F1")
    for heading in (HEADLINES[first.headline], "95% interval", *means):
        table.add_column(heading, justify="right", no_wrap=True)
    shared = set.intersection(*(set(job.overrides) for job, _ in results))
    for job, record in results:
        varied = [override for override in job.overrides if override not in shared]
        unsaid = [override for override in varied if not override.startswith(("model=", "model.name="))]
        scores = record.metrics["test"]
        table.add_row(
            " ".join([record.model, *unsaid]),
            f"{scores[record.headline]:.1%}",
            interval_text(record.interval),
            *(f"{scores[name]:.3f}" for name in MACRO),
        )
    claims = None if first.data.synthetic else all_claims().get(first.task)
    models = {record.model for _, record in results}
    published = [row for row in claims.rows if models.intersection(row.models)] if claims else []
    for claim in published:
        table.add_row(*_published_cells(claim), style="dim")
    console.print(table)
    if claims and published:
        console.print(f"* On {claims.paper.data}, so not comparable.", style="dim")


def _published_cells(claim: Claim) -> list[str]:
    accuracy = (
        f"{claim.val_accuracy:.2%} val" if claim.test_accuracy is None else f"{claim.test_accuracy:.2%}"
    )
    return [f"{claim.name}, published*", accuracy, "", *(f"{getattr(claim, name):.3f}" for name in MACRO)]
