"""Tables of our own runs: the leaderboards, and what can be read from them."""

from collections.abc import Iterator, Sequence
from statistics import fmean, median

import numpy as np

from bench.console import counted
from bench.evaluation.intervals import interval_of
from bench.evaluation.paired import SIGNIFICANT, corrected, paired_difference
from bench.evaluation.tally import Tally
from bench.experiment.record import Record
from bench.report.cells import (
    HEADLINES,
    MISSING,
    Row,
    Table,
    data_text,
    entry_row,
    interval_text,
    points_text,
    recipe_text,
    robustness_cells,
    score_cells,
    with_position_removed,
)
from bench.report.entries import CHOICES, Entry
from bench.report.plots import score_against_cost

PROTOCOL_ORDER = {"strict": 0, "paper": 1}
FACTORS = ("model", "augmentation", "optimizer")
LEAST_FOR_A_PLOT = 3


def boards_of(entries: Sequence[Entry]) -> list[list[Entry]]:
    """The entries that rank together, best first. Real data and the strict protocol lead."""
    boards: dict[object, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (-entry.mean("test"), entry.record.id)):
        if not entry.is_cut_down:
            boards.setdefault(entry.board, []).append(entry)

    def place(board: list[Entry]) -> tuple[object, ...]:
        data, protocol = board[0].record.data, board[0].record.protocol
        return (
            data.synthetic,
            data.name == "folder",
            data.name,
            PROTOCOL_ORDER.get(protocol, 2 + (protocol == "shuffled_labels")),
            protocol,
            board[0].board,
        )

    return sorted(boards.values(), key=place)


def leaderboard(board: Sequence[Entry]) -> Table:
    centred = with_position_removed(board)
    plain = (entry for entry in board if not entry.record.preprocess)
    in_a_column = {centred.get((entry.board, entry.recipe_without("preprocess"))) for entry in plain}
    # `robustness=true` gives the same model and score, so the twin with more seeds stands for both.
    by_seeds = sorted(board, key=lambda entry: len(entry.runs))
    standing_for = {
        (entry.recipe_without("robustness"), entry.record.code.digest): entry for entry in by_seeds
    }
    shown = set(standing_for.values()) - in_a_column
    entries = [entry for entry in board if entry in shown]
    p_values = corrected([paired_difference(entries[0].tally, entry.tally).p for entry in entries[1:]])
    standings = [MISSING, *("yes" if p <= SIGNIFICANT else "unclear" for p in p_values)]
    cells = [
        {
            "Model": recipe_text(entry),
            **score_cells(entry, centred),
            "Behind first": standing,
            **_costs(entry),
        }
        for entry, standing in zip(entries, standings, strict=True)
    ]
    rows = [
        entry_row(entry, list(own.values()), with_bar=True) for entry, own in zip(entries, cells, strict=True)
    ]
    first, tally = entries[0].record, entries[0].tally
    notes = [
        f"{tally.samples:,} test samples. Intervals cover the choice of their {tally.groups:,} groups and, "
        "given several, of seeds. Whether a row is behind the first is from a paired test. Training may "
        "reuse frozen features from an earlier run. Latency is from one sample's file to its answer."
    ]
    if first.data.synthetic:
        notes.insert(0, "Synthetic data: these scores say nothing about real photos.")
    if first.data.credit:
        notes.append(f"Data: {first.data.credit}")
    return Table(
        f"Leaderboard {_where(first)}", notes, list(cells[0]), rows, first.data.synthetic, is_leaderboard=True
    )


def _costs(entry: Entry) -> dict[str, str]:
    record, parameters = entry.record, entry.record.fits[0].parameters
    seconds = entry.seconds - entry.seconds_by_phase.get("recognition", 0)
    device = record.fits[0].details.get("device", "cpu")
    if device == "cpu" and "cores" in record.hardware:
        device = counted(int(record.hardware["cores"]), "core")
    latencies = [run.record.latency_ms for run in entry.runs if run.record.latency_ms]
    return {
        "Seeds": str(len(entry.runs)),
        "Parameters": f"{parameters / 1e6:.2f} M" if parameters else MISSING,
        "Training": f"{seconds:,.{0 if seconds >= 10 else 1}f} s, {device}",
        "Latency": f"{median(latencies):,.1f} ms" if latencies else MISSING,
        "Budget": record.budget or MISSING,
        "Protocol": record.protocol,
        "Data": record.data.name,
    }


def analyses(entries: Sequence[Entry]) -> Iterator[Table]:
    """Of one board."""
    current, first = [entry for entry in entries if not entry.outdated], entries[0].record
    if len(current) >= LEAST_FOR_A_PLOT and first.protocol in PROTOCOL_ORDER:
        note = (
            "The line joins the entries that nothing cheaper beats. Times from different machines do not "
            "compare."
        )
        chart = score_against_cost(current)
        yield Table(
            f"Score against cost {_where(first)}", [note], [], [], first.data.synthetic, charts=[chart]
        )
    if rows := [row for factor in FACTORS for row in _effect(factor, current)]:
        note = (
            "Each mean is over the same settings of everything else: only those that were run with every "
            "option."
        )
        headings = [
            "Option",
            HEADLINES[first.headline],
            "95% interval",
            "Against the mean",
            "Settings",
            "Runs",
        ]
        yield Table(f"The sweep's effects {_where(first)}", [note], headings, rows, first.data.synthetic)
    if tried := [entry for entry in current if entry.record.robustness]:
        yield _robustness(tried)


def paper_against_strict(entries: Sequence[Entry]) -> Iterator[Table]:
    twins: dict[tuple[str, str], dict[str, Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (not entry.tweaks, len(entry.runs), entry.record.id)):
        if entry.is_real and not entry.is_cut_down:
            key = entry.record.data.digest, entry.recipe_without("protocol", "split", "robustness")
            twins.setdefault(key, {})[entry.record.protocol] = entry
    rows = []
    for paper, strict in ((own["paper"], own["strict"]) for own in twins.values() if len(own) == 2):
        cells = [f"{recipe_text(paper)} on {paper.record.data.name}"]
        cells += [
            f"{one.mean('val'):.1%}" if "val" in one.record.metrics else MISSING for one in (paper, strict)
        ]
        cells += [f"{one.mean('test'):.1%} ({interval_text(one.interval)})" for one in (paper, strict)]
        rows.append(entry_row(paper, [*cells, points_text(paper.mean("test") - strict.mean("test"))]))
    if rows:
        note = (
            "One recipe under both protocols. Where the paper's protocol leaks, the difference is a lower "
            "bound on what the leak was worth, give or take both intervals."
        )
        headings = [
            "Model",
            "Validation, paper",
            "Validation, strict",
            "Test, paper",
            "Test, strict",
            "Difference",
        ]
        yield Table("paper against strict", [note], headings, sorted(rows, key=lambda row: row.cells))


def _effect(factor: str, entries: Sequence[Entry]) -> list[Row]:
    """The largest complete block of options × settings of all else."""
    by_setting: dict[tuple[object, ...], dict[str, Entry]] = {}
    for entry in sorted(entries, key=lambda entry: len(entry.runs)):  # of twins, the one with more seeds
        if option := getattr(entry.record, factor):
            others = (entry.setting(choice) for choice in CHOICES if choice != factor)
            by_setting.setdefault((*others, entry.tweaks), {})[option] = entry
    blocks = [
        (options, [own for own in by_setting.values() if own.keys() >= set(options)])
        for options in sorted({tuple(sorted(own)) for own in by_setting.values() if len(own) > 1})
    ]
    if factor == "model":  # with one setting, that is the leaderboard again
        blocks = [block for block in blocks if len(block[1]) > 1]
    if not blocks:
        return []
    options, settings = max(blocks, key=lambda block: len(block[0]) * len(block[1]))
    means = {option: fmean(own[option].mean("test") for own in settings) for option in options}
    rows = []
    for option in sorted(options, key=lambda option: -means[option]):
        tallies = [own[option].tally for own in settings]
        low, high = interval_of(_mean_over_settings(tallies))
        cells = [f"{factor}={option}", f"{means[option]:.1%}", interval_text((low, high))]
        cells += [points_text(means[option] - fmean(means.values())), str(len(settings))]
        rows.append(Row([*cells, str(sum(len(one.hits) for one in tallies))], bar=(low, means[option], high)))
    return rows


def _mean_over_settings(tallies: Sequence[Tally]) -> Tally:
    """Seed by seed. The settings were chosen, not drawn, so the gaps between them are no uncertainty."""
    if len({len(one.hits) for one in tallies}) > 1:
        tallies = [one.averaged() for one in tallies]
    hits, trials = np.mean([(one.hits, one.trials) for one in tallies], axis=0)
    return Tally(hits, trials, tallies[0].samples)


def _robustness(entries: Sequence[Entry]) -> Table:
    first = entries[0].record
    cells = [robustness_cells([run.record for run in entry.runs]) for entry in entries]
    rows = [
        entry_row(entry, [recipe_text(entry), *own.values(), str(len(entry.runs))])
        for entry, own in zip(entries, cells, strict=True)
    ]
    note = "Accuracy on changed test photos: the mean over three levels of each change, and over seeds."
    return Table(
        f"Robustness {_where(first)}", [note], ["Model", *cells[0], "Seeds"], rows, first.data.synthetic
    )


def _where(record: Record) -> str:
    return f"on {data_text(record)}, protocol {record.protocol}, split {record.split.digest[:6]}"
