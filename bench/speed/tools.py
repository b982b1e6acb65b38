"""Races of the tools, each as a whole process against a plain script on the same files."""

from collections.abc import Callable, Iterator
from pathlib import Path

from bench.console import counted
from bench.csv_files import read_columns
from bench.data.videos import checked_duration
from bench.errors import UserError
from bench.report.runs import read_some_runs
from bench.speed.course import Course, planned, quickest, timed, timed_runs
from bench.speed.inputs import (
    TIMES,
    VIDEO_SECONDS,
    film,
    lay_out_photos,
    ten_times_as_long,
    ten_times_the_records,
)
from bench.speed.record import Race, Timing

PHOTOS = "task=mudra data=kokul-mudras"
REPEATS = 3


def predict(course: Course) -> Iterator[Race]:
    # Its accuracy has no bearing on its speed, so the model is trained briefly.
    recipe = course.recipe(f"{PHOTOS} model=resnet18 model.budgets.quick.images_seen=2000")
    [job], folder = planned(recipe), course.folder()
    network = job.config.model.arguments.get("network", {})
    if not network.get("_target_", "").endswith(".Backbone") or network["head"]:
        raise UserError("The peer is written for one of timm's networks with its own head.")
    timed_runs(recipe, folder)
    run = folder / "runs" / job.folder.name
    photos = lay_out_photos(job, course.folder())
    count = len(job.data.rows)

    def ours(photos: Path, count: int, table: str) -> Timing:
        return timed("bench", ["predict", run, photos, "--csv", table], folder, counted(count, "photo"))

    race = _race(
        "predict",
        "a PIL and timm loop",
        lambda: ours(photos, count, "ours.csv"),
        lambda: timed("bench.speed.peers.prediction", [run / "models/0", photos, "usual.csv"], folder),
    )
    tables = (read_columns(folder / name) for name in ("ours.csv", "usual.csv"))
    one, other = (
        {*zip((Path(name).name for name in own["id"]), own["prediction"], strict=True)} for own in tables
    )
    race.overrides, race.remark = recipe, f"The answers agree on {len(one & other):,} of {count:,} photos."
    race.tenfold = course.tenfold(
        lambda: ours(course.tenfold_table(job).with_name("photos"), TIMES * count, "more.csv")
    )
    yield race


def audit(course: Course) -> Iterator[Race]:
    recipe, folder = course.recipe(PHOTOS), course.folder()
    [job] = planned(recipe)
    photos, count = lay_out_photos(job, course.folder()), len(job.data.rows)

    def ours(photos: Path, count: int) -> Timing:
        return timed("bench", ["audit", photos, "--out", "ours"], folder, counted(count, "photo"))

    race = _race(
        "audit",
        "an ImageHash loop",
        lambda: ours(photos, count),
        lambda: course.if_installed(
            "imagehash", lambda: timed("bench.speed.peers.hashing", [photos, "usual.csv"], folder)
        ),
    )
    if race.usual:
        findings = read_columns(folder / "ours/findings.csv").get("finding", ())
        copies = findings.count("near copy"), len(read_columns(folder / "usual.csv").get("path", ()))
        race.remark = f"Photos said to have a near copy: {copies[0]:,} by us, and {copies[1]:,} by the peer."
    race.overrides = recipe
    race.tenfold = course.tenfold(lambda: ours(course.tenfold_table(job).with_name("photos"), TIMES * count))
    yield race


def ingest(course: Course) -> Iterator[Race]:
    recipe, folder = [] if course.video else course.recipe(PHOTOS), course.folder()
    video = course.video or film(planned(recipe)[0].data.dataset.inputs, folder / "hands.mp4", VIDEO_SECONDS)
    outs = dict.fromkeys(("ours", "usual"), folder)

    def ours(video: Path) -> Timing:
        outs["ours"], work = course.folder(), f"{checked_duration(video):,.0f} s of video"
        return timed(
            "bench", ["ingest", video.resolve(), "--label", "hand", "--out", "."], outs["ours"], work
        )

    def usual() -> Timing:
        outs["usual"] = course.folder()
        return timed("bench.speed.peers.keyframes", [video.resolve(), "hand"], outs["usual"])

    race = _race("ingest", "an OpenCV loop", lambda: ours(video), usual)
    crops = [len(list(out.glob("hand/*.jpg"))) for out in outs.values()]
    race.overrides = [f"--video={video.name}"] if course.video else recipe
    race.remark = f"Crops written: {crops[0]:,} by us, and {crops[1]:,} by the peer."
    race.tenfold = course.tenfold(lambda: ours(ten_times_as_long(video, folder / "longer.mp4")))
    yield race


def report(course: Course) -> Iterator[Race]:
    runs, records = read_some_runs([course.records])[0], course.records.resolve()

    def ours(records: Path, count: int) -> Timing:
        return timed("bench", ["report", records, "--public"], course.folder(), counted(count, "record"))

    race = _race(
        "report",
        "a pandas and Matplotlib script",
        lambda: ours(records, len(runs)),
        lambda: course.if_installed(
            "pandas", lambda: timed("bench.speed.peers.leaderboard", [records], course.folder())
        ),
    )
    race.remark = "The peer draws leaderboards with intervals. It has no verdicts, and no page for a run."
    race.tenfold = course.tenfold(
        lambda: ours(ten_times_the_records(runs, course.folder()), TIMES * len(runs))
    )
    yield race


def _race(name: str, peer: str, *sides: Callable[[], Timing | None]) -> Race:
    ours, usual = quickest(REPEATS, *sides)
    assert ours
    return Race(name=name, peer=peer, ours=ours, usual=usual)
