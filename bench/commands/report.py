"""`report`: our results beside the published ones."""

from argparse import ArgumentParser
from pathlib import Path

from bench.console import console
from bench.errors import UserError
from bench.report.claims import all_claims
from bench.report.entries import gather, read_runs
from bench.report.pages import write_pages
from bench.report.tables import sections


def main(arguments: list[str]) -> int:
    parser = ArgumentParser("python -m bench report", description="Write DIR/index.html and DIR/README.md.")
    parser.add_argument("runs", nargs="*", type=Path, metavar="RUNS_DIR", help="default: outputs")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: outputs/report")
    options = parser.parse_intermixed_args(arguments)
    roots, out = options.runs or [Path("outputs")], options.out or Path("outputs", "report")

    runs, problems = read_runs(roots)
    if not runs and not problems:
        raise UserError(f"There is no run in {', '.join(map(str, roots))}. Try: python -m bench task=mudra")
    write_pages(sections(gather(runs), all_claims()), out)
    synthetic = sum(run.record.data.synthetic for run in runs)
    counts = f"{len(runs)} run{'' if len(runs) == 1 else 's'}" + (
        f", {synthetic} on synthetic data" if synthetic else ""
    )
    console.print(f"Report of {counts}: {out / 'index.html'}")
    if problems:
        raise UserError("\n".join(["Left out of the report:", *problems]))
    return 0
