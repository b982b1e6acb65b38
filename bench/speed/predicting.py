"""`predict` against the usual loop, each as a whole process, with one model on the same photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.csv_files import read_columns
from bench.errors import UserError
from bench.speed.contenders import lay_out_photos, timed
from bench.speed.races import planned

PHOTOS = 1000
REPEATS = 3


@dataclass(frozen=True)
class PredictingRace:
    photos: int
    our_seconds: float
    peer_seconds: float
    agreement: float
    """The two resize differently, so a doubtful answer may differ."""


def predicting_race(overrides: Sequence[str]) -> PredictingRace:
    [job] = planned(overrides)
    network = job.config.model.arguments.get("network", {})
    if not network.get("_target_", "").endswith(".Backbone") or network["head"]:
        raise UserError("The peer is written for one of timm's networks with its own head.")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        timed(["bench", *overrides, "output_dir=runs"], scratch)
        run, photos = str(scratch / "runs" / job.folder.name), scratch / "photos"
        photos.mkdir()
        for path in sorted(lay_out_photos(job, scratch / "all", None).rglob("*.jpg"))[:PHOTOS]:
            path.rename(photos / path.name)
        commands = (
            ["bench", "predict", run, "photos", "--csv", "ours.csv"],
            ["bench.speed.usual_prediction", f"{run}/models/0", "photos", "usual.csv"],
        )
        seconds = [[timed(command, scratch) for command in commands] for _ in range(REPEATS)]
        ours, usual = (read_columns(scratch / table)["prediction"] for table in ("ours.csv", "usual.csv"))
    our_seconds, peer_seconds = map(min, zip(*seconds, strict=True))
    agreeing = sum(one == other for one, other in zip(ours, usual, strict=True))
    return PredictingRace(len(ours), our_seconds, peer_seconds, agreeing / len(ours))
