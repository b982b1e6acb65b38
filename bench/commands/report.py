"""`report`: the leaderboard, with our results beside the published ones."""

from argparse import ArgumentParser
from pathlib import Path

from bench.commands.options import add_runs
from bench.console import console, counted
from bench.errors import UserError
from bench.speed.record import speed_records_in


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench report", description="Write a static site to DIR/index.html, and DIR/README.md."
    )
    add_runs(parser)
    parser.add_argument(
        "--out", type=Path, default=Path("outputs", "report"), metavar="DIR", help="default: outputs/report"
    )
    parser.add_argument("--public", action="store_true", help="leave out every picture of the data")
    options = parser.parse_intermixed_args(arguments)

    # SciPy is slow to load, and --help does not need it.
    from bench.report.claims import all_claims
    from bench.report.entries import gather
    from bench.report.pages import write_pages
    from bench.report.runs import read_some_runs
    from bench.report.sections import assemble

    runs, problems = read_some_runs(options.runs)
    timed, unread = speed_records_in(options.runs)
    problems += unread
    write_pages(assemble(gather(runs), all_claims(), timed), options.out, options.public)
    synthetic = sum(run.record.data.synthetic for run in runs)
    counts = counted(len(runs), "run") + f", {synthetic} on synthetic data" * bool(synthetic)
    console.print(f"Report of {counts}: {options.out / 'index.html'}")
    if problems:
        raise UserError("\n".join(["Left out of the report:", *problems]))
    return 0
