"""`drift`: whether fresh runs lie within the intervals of the committed records."""

from argparse import ArgumentParser
from pathlib import Path

from bench.commands.options import add_runs
from bench.console import console, number_table
from bench.errors import UserError
from bench.locations import RECORDS


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench drift",
        description="Fail if a fresh score lies outside the 95% interval of the record of the same command.",
    )
    add_runs(parser)
    parser.add_argument("--against", type=Path, default=RECORDS, metavar="DIR", help=f"default: {RECORDS}")
    options = parser.parse_intermixed_args(arguments)

    from bench.report.cells import MISSING, interval_text
    from bench.report.entries import gather
    from bench.report.runs import read_some_runs

    (fresh, problems), (kept, more) = read_some_runs(options.runs), read_some_runs([options.against])
    recorded = {
        entry.experiment: entry for entry in sorted(gather(kept), key=lambda entry: entry.record.finished)
    }
    table, drifted = number_table("Run", ["Fresh", "Recorded", "95% interval", ""]), []
    for entry in sorted(
        (entry for entry in gather(fresh) if not entry.outdated), key=lambda entry: entry.overrides
    ):
        name = " ".join(entry.overrides) or entry.record.model
        score = entry.mean("test")
        old = recorded.get(entry.experiment)
        if old is None:
            table.add_row(name, f"{score:.1%}", MISSING, MISSING, "no record")
            continue
        is_within = old.interval[0] <= score <= old.interval[1]
        table.add_row(
            name,
            f"{score:.1%}",
            f"{old.mean('test'):.1%}",
            interval_text(old.interval),
            "within" if is_within else "DRIFTED",
        )
        drifted += [f"Drifted: {name}"] * (not is_within)
    console.print(table)
    if drifted or problems or more:
        raise UserError("\n".join([*drifted, *problems, *more]))
    return 0
