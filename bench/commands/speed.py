"""`speed`: timings side by side with what a user would pick instead."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from hydra.utils import get_method

from bench.code_digest import library_versions
from bench.console import console, error_console
from bench.cores import cores
from bench.errors import UserError, missing_extra
from bench.experiment.resources import hardware
from bench.locations import RECORDS
from bench.speed.record import SPEED_FILE, SpeedRecord, read_speed

RACES = {
    **dict.fromkeys(("whole", "steady", "transfer", "segmentation", "sweep"), "training"),
    "accuracy": "accuracy",
    "dtw": "warping",
    **dict.fromkeys(("ingest", "predict", "audit", "report"), "tools"),
}
"""Each is a function of that module of `bench.speed`."""


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench speed",
        description="Time each job beside a peer, and alone on ten times the input. All races take about "
        "90 minutes on two cores, and each is saved as it ends. Keep the machine otherwise idle.",
    )
    parser.add_argument(
        "overrides", nargs="*", metavar="key=value", help="such as precision=fp32 or model=cnn"
    )
    parser.add_argument("--only", action="append", choices=RACES, help="one race; it may be given again")
    parser.add_argument("--no-tenfold", action="store_true", help="leave out the runs on ten times the input")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], metavar="N", help="for transfer")
    parser.add_argument("--steady-size", type=int, default=224, metavar="PX", help="default: 224")
    parser.add_argument("--workers", type=int, nargs="+", metavar="N", help="the peer's worker counts to try")
    parser.add_argument(
        "--video", type=Path, metavar="FILE", help="for ingest; default: one made from photos"
    )
    parser.add_argument(
        "--records", type=Path, metavar="DIR", help=f"for report; default: {RECORDS}, or outputs"
    )
    parser.add_argument("--out", type=Path, default=Path("outputs", SPEED_FILE), metavar="FILE")
    options = parser.parse_intermixed_args(arguments)
    if options.out.exists():
        read_speed(options.out)  # another kind of file is refused before anything is timed

    # OpenCV and SciPy are slow to load, and --help needs neither.
    from bench.report.speed import race_lines
    from bench.speed.course import Course

    workers = sorted({0, *(count for count in (1, 2, 4, 8, 16) if cores() // 8 <= count <= cores())})
    problems, written = [], None
    with TemporaryDirectory() as scratch:
        course = Course(
            Path(scratch),
            options.overrides,
            not options.no_tenfold,
            options.workers or workers,
            options.seeds,
            options.steady_size,
            options.video,
            options.records or (RECORDS if RECORDS.is_dir() else Path("outputs")),
        )
        for kind in dict.fromkeys(options.only or RACES):
            error_console.print(f"Race: {kind}", style="dim")
            try:
                for race in get_method(f"bench.speed.{RACES[kind]}.{kind}")(course):
                    race.kind = kind
                    console.print("\n  ".join(race_lines(race)))
                    record = SpeedRecord(hardware=hardware(), libraries=library_versions(), races=[race])
                    written = record.add_to(options.out)
            except UserError as error:
                problems.append(f"{kind}: {error}")
    if written:
        console.print(f"Record: {written}")
    if missing := ", ".join(dict.fromkeys(course.missing_peers)):
        problems.append(missing_extra(f"Ours was timed alone. A race against {missing}", "peers"))
    if problems:
        raise UserError("\n".join(problems))
    return 0
