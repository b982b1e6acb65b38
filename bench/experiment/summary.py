"""What a command says when it ends, read from the records on disk."""

from collections.abc import Sequence
from statistics import fmean

from bench.console import console, number_table
from bench.digest import value_digest
from bench.evaluation.intervals import interval_of
from bench.evaluation.tally import Tally
from bench.experiment.job import Job
from bench.experiment.record import Record
from bench.report.cells import (
    HEADLINES,
    MACRO,
    data_text,
    fraction_text,
    further_scores,
    interval_text,
    published_text,
    robustness_cells,
    split_text,
)
from bench.report.claims import Claim, all_claims
from bench.report.entries import meets_claims
from bench.report.runs import read_run
from bench.report.verdicts import comparability

MOST_CLASSES_LISTED = 12


Named = Sequence[tuple[str, Sequence[tuple[Job, Record]]]]
"""Each recipe, with its seeds."""


def print_results(results: Sequence[tuple[Job, Record]]) -> None:
    tables: dict[tuple[str, ...], list[tuple[Job, Record]]] = {}
    for job, record in results:
        tables.setdefault((record.task, record.data.digest, record.split.digest), []).append((job, record))
    for comparable in tables.values():
        named = _named(comparable)
        _print_scores(named)
        _print_robustness([(name, seeds) for name, seeds in named if seeds[0][1].robustness])
    if len(results) == 1:
        _print_classes(results[0][1])


def _named(results: Sequence[tuple[Job, Record]]) -> Named:
    """Each recipe by its model, and the overrides that tell it from the others."""
    shared = set.intersection(*(set(job.overrides) for job, _ in results))
    by_recipe: dict[str, list[tuple[Job, Record]]] = {}
    for job, record in results:
        by_recipe.setdefault(value_digest(job.recipe | {"seed": None}), []).append((job, record))
    said = ("model=", "model.name=", "experiment=", "seed=")
    return [
        (
            " ".join(
                [record.model, *(o for o in job.overrides if o not in shared and not o.startswith(said))]
            ),
            seeds,
        )
        for seeds in by_recipe.values()
        for job, record in seeds[:1]
    ]


def _score_cells(seeds: Sequence[tuple[Job, Record]]) -> list[str]:
    """The mean ± half of its interval, and the interval, which need not lie evenly about it."""
    mean = fmean(record.metrics["test"][record.headline] for _, record in seeds)
    low, high = seeds[0][1].interval
    if len(seeds) > 1:
        low, high = interval_of(Tally.joined([read_run(job.folder).tally for job, _ in seeds]))
    return [f"{mean:.1%} ± {50 * (high - low):.1f}", interval_text((low, high))]


def _print_scores(named: Named) -> None:
    records = [record for _, seeds in named for _, record in seeds]
    first, has_seeds = records[0], len(records) > len(named)
    console.print(
        f"\n{first.task} on {data_text(first)}, protocol={first.protocol}: {split_text(first)}",
        style="bold",
    )
    if first.per_class and (untested := [name for name in first.data.classes if name not in first.per_class]):
        console.print(f"The test part holds no sample of: {', '.join(untested)}.", style="yellow")
    further = list(further_scores([first]))
    headings = [HEADLINES[first.headline], "95% interval", *(name.replace(", ", "\n") for name in further)]
    table = number_table("Run", [*headings, *["Seeds"] * has_seeds])
    for name, seeds in named:
        others = further_scores([record for _, record in seeds]).values()
        table.add_row(name, *_score_cells(seeds), *others, *[str(len(seeds))] * has_seeds)
    claims = all_claims().get(first.task) if meets_claims(first) else None
    models = {record.model for record in records}
    published = [row for row in claims.rows if models.intersection(row.models)] if claims else []
    published = [row for row in published if row.test_accuracy or row.val_accuracy]
    for claim in published:
        table.add_row(*_published_cells(claim, further), style="dim")
    console.print(table)
    if claims and published:
        console.print(f"* {comparability(claims.paper)}", style="dim")
    if first.shortcut and not any(record.preprocess for record in records):
        console.print("For the score with position removed, add preprocess=centred.", style="dim")
    for used in {record.segmenter.id: record.segmenter for record in records if record.segmenter}.values():
        console.print(
            f"Masks by {used.model} ({used.id}), which has F1 {used.f1:.3f} on {used.data}.", style="dim"
        )


def _published_cells(claim: Claim, further: Sequence[str]) -> list[str]:
    tested = claim.test_accuracy is not None
    accuracy = published_text(claim.test_accuracy or claim.val_accuracy) + ("" if tested else " val")
    return [f"{claim.name}, published*", accuracy, "", *map(fraction_text, claim.scores_under(further))]


def _print_robustness(named: Named) -> None:
    if named:
        console.print("\nAccuracy on changed test photos, as the mean of three levels", style="bold")
        table = number_table("Run", robustness_cells([named[0][1][0][1]]))
        for name, seeds in named:
            table.add_row(name, *robustness_cells([record for _, record in seeds]).values())
        console.print(table)


def _print_classes(record: Record) -> None:
    if 0 < len(record.per_class) <= MOST_CLASSES_LISTED:
        table = number_table("Class", ["Precision", "Recall", "F1"])
        for name, scores in record.per_class.items():
            table.add_row(name, *(f"{scores[metric]:.3f}" for metric in MACRO))
        console.print()
        console.print(table)
