"""Options that several tools share."""

from argparse import ArgumentParser
from pathlib import Path


def add_runs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="*", type=Path, default=[Path("outputs")], metavar="RUNS_DIR", help="default: outputs"
    )


def add_trust_code(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trust-code", action="store_true", help="let the model import code from outside bench"
    )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "run", type=Path, metavar="RUN_DIR", help="the folder that a run prints after 'Results:'"
    )
    parser.add_argument("--fold", type=int, metavar="N", help="one fold's model; default: the mean of all")
    add_trust_code(parser)
