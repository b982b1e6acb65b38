"""`ingest`: ranked keyframes and hand crops from videos."""

from argparse import ArgumentParser
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench.commands.options import add_trust_code
from bench.errors import UserError


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench ingest",
        description="Write hand crops to DIR/<label>/, with DIR/manifest.csv and DIR/contact-sheet.jpg. "
        "Train on them with: data=folder data.path=DIR",
    )
    parser.add_argument("videos", nargs="*", type=Path, metavar="VIDEO_OR_FOLDER")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="made, or added to")
    labels = parser.add_mutually_exclusive_group()
    labels.add_argument("--label", metavar="NAME", help="for all the videos; default: each one's folder")
    labels.add_argument(
        "--segments", type=Path, metavar="CSV", help="a video,start,end,label,performer table"
    )
    parser.add_argument("--every", type=float, default=1, metavar="SECONDS", help="per keyframe; default: 1")
    parser.add_argument("--most", type=int, metavar="N", help="keyframes from each video or segment")
    crops = parser.add_mutually_exclusive_group()
    crops.add_argument("--hands", type=int, metavar="N", help="crops from a keyframe, at most; default: 1")
    crops.add_argument("--whole-frames", action="store_true", help="keep frames instead of crops")
    parser.add_argument(
        "--segmenter",
        type=Path,
        metavar="RUN_DIR",
        help="find hands with this run's model, not by a threshold",
    )
    add_trust_code(parser)
    options = parser.parse_intermixed_args(arguments)
    if not options.videos and not options.segments:
        raise UserError("Name a video, a folder of videos, or a table with --segments.")
    if options.segmenter and options.whole_frames:
        raise UserError("--whole-frames crops nothing, so it has no use for --segmenter.")
    for name in ("every", "most", "hands"):
        if (value := getattr(options, name)) is not None and not value > 0:
            raise UserError(f"--{name} must be more than 0.")

    # FFmpeg and OpenCV are slow to load, and --help needs neither.
    from bench.ingest.extraction import Choices
    from bench.ingest.run import ingest
    from bench.ingest.segments import plan_segments

    choices = Choices(options.every, options.most, 0 if options.whole_frames else options.hands or 1)
    plan = plan_segments(options.videos, options.segments, options.label)
    if options.segmenter:
        from bench.experiment.fitted import segmenter_in

        model = segmenter_in(options.segmenter)  # a wrong folder is refused before torch loads
        from bench.methods.segmentation import boxes_by
        from bench.methods.stored import load_method

        choices = replace(
            choices, find_hands=partial(boxes_by, load_method(model, trust_code=options.trust_code))
        )
    ingest(plan, choices, options.out)
    return 0
