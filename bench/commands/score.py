"""`score`: a student's video against a teacher's."""

import math
from argparse import ArgumentParser
from pathlib import Path

from bench.commands.options import add_trust_code
from bench.digest import value_digest
from bench.errors import UserError
from bench.ingest.names import safe_name


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench score",
        description="Score a student's hand against a teacher's for pose and timing, from 0 to 1, and draw "
        "the moments that differ most.",
    )
    parser.add_argument(
        "run", type=Path, metavar="RUN_DIR", help="of task=mudra_video, or of hand_segmentation"
    )
    parser.add_argument("teacher", type=Path, metavar="TEACHER_VIDEO")
    parser.add_argument("student", type=Path, metavar="STUDENT_VIDEO")
    cuts = parser.add_mutually_exclusive_group()
    cuts.add_argument("--every", type=float, default=2, metavar="SECONDS", help="per segment; default: 2")
    cuts.add_argument(
        "--segments", type=Path, metavar="CSV", help="a start,end,label table of the teacher's video"
    )
    parser.add_argument("--beta", type=float, default=1.5, help="a larger one forgives more; default: 1.5")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="default: outputs/score-<teacher>-<student>-<id>"
    )
    add_trust_code(parser)
    options = parser.parse_args(arguments)
    for name in ("every", "beta"):
        if not 0 < getattr(options, name) < math.inf:
            raise UserError(f"--{name} must be more than 0.")

    # FFmpeg and Numba are slow to load, and --help needs neither.
    from bench.scoring.run import Request, score

    names = (safe_name(video.stem[:20]) for video in (options.teacher, options.student))
    paths = [str(path.resolve()) for path in (options.run, options.teacher, options.student)]
    out = options.out or Path("outputs", "-".join(["score", *names, value_digest(paths)[:6]]))
    score(
        Request(
            options.run,
            options.teacher,
            options.student,
            options.segments,
            options.every,
            options.beta,
            out,
            options.trust_code,
        )
    )
    return 0
