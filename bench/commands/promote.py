"""`promote`: copy local runs into the records that the published leaderboard is built from."""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from bench.commands.options import add_runs
from bench.console import console, counted
from bench.errors import UserError
from bench.locations import RECORDS
from bench.speed.record import SPEED_FILE, speed_records_in


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench promote",
        description="Copy runs on real data into DIR, without their models or any picture of the data. "
        "A run replaces an earlier record of the same command and seed.",
    )
    add_runs(parser)
    parser.add_argument("--to", type=Path, default=RECORDS, metavar="DIR", help=f"default: {RECORDS}")
    parser.add_argument("--own-data", action="store_true", help="also runs whose records name your own files")
    options = parser.parse_intermixed_args(arguments)

    from bench.report.entries import gather
    from bench.report.promotion import promote, why_left_out
    from bench.report.runs import read_runs, read_some_runs

    runs, problems = read_some_runs(options.runs)
    kept = read_runs([options.to])[0] if options.to.is_dir() else []
    reasons = {entry: why_left_out(entry, options.own_data) for entry in gather(runs)}
    added, replaced = promote([entry for entry, why in reasons.items() if not why], gather(kept), options.to)
    for why, count in Counter(why for entry, why in reasons.items() for _ in entry.runs if why).items():
        console.print(f"Left out {counted(count, 'run')}: {why}.")
    console.print(f"Added {counted(added, 'run')} to {options.to}, and removed {replaced} that they replace.")
    timed, unread = speed_records_in(options.runs)
    for record in timed:
        path = record.add_to(options.to / SPEED_FILE)
        console.print(f"Added {counted(len(record.races), 'timing')} to {path}.")
    if problems := problems + unread:
        raise UserError("\n".join(["Not promoted:", *problems]))
    return 0
