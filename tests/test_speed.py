"""That both sides of a race do the same work, and what becomes of the record. No time is asserted."""

import json
from pathlib import Path

import pytest
from conftest import write
from records import add_run
from videos import film

from bench.data.videos import checked_duration
from bench.speed.inputs import ten_times_as_long
from bench.speed.record import Timing, read_speed

TINY = ["data=rendered", "data.performers=8", "budget=smoke", "model.budgets.smoke.images_seen=150"]
SCRATCH = "model.network.pretrained=false"
RELEASED = {
    "overrides": ["task=mudra"],
    "hardware": {"system": "Linux", "machine": "x86_64", "cores": 2, "memory_gb": 8},
    "libraries": {},
    "races": [
        {
            "name": "Whole process",
            "ours": {
                "seconds": 2,
                "images_per_second": 9,
                "images_seen": 9,
                "accuracy": 0.9,
                "setting": "cpu",
            },
            "usual": {
                "seconds": 7,
                "images_per_second": 3,
                "images_seen": 9,
                "accuracy": 0.8,
                "setting": "0",
            },
            "speedup": 3.5,
            "workers": 0,
            "probed_rates": {},
        }
    ],
}


@pytest.fixture(autouse=True)
def once(monkeypatch):
    monkeypatch.setattr("bench.speed.tools.REPEATS", 1)
    monkeypatch.setenv("BENCH_IN_PROCESS", "1")


def raced(bench, *arguments):
    outcome = bench("speed", *arguments, "--workers", "0")
    assert outcome.status == 0, outcome.err
    return read_speed(Path("outputs/speed.json")).races


@pytest.mark.parametrize(
    ("race", "seen"),
    [
        ("task=mudra model.adam_lr=1e-3 seed=0 --only sweep --no-tenfold", 192),
        (f"task=mudra model.network.name=test_resnet {SCRATCH} --only transfer --seeds 1", 96),
        (f"model.network.encoder=test_resnet {SCRATCH} --only segmentation --no-tenfold", 96),
    ],
)
def test_both_sides_do_the_same_work(bench, race, seen):
    [race] = raced(bench, *TINY, *race.split())
    assert race.ours.images_seen == race.usual.images_seen == seen
    assert race.speedup == race.usual.seconds / race.ours.seconds
    assert race.ours.peak_memory_mb > 100
    assert race.tenfold is None or race.tenfold.work == "800 photos, 96 seen"


def test_both_sides_predict_with_the_same_model(bench):
    tiny = ["data.performers=3", SCRATCH, "model.network.name=test_resnet"]
    [race] = raced(bench, *TINY, *tiny, "--only", "predict", "--no-tenfold")
    agreeing, photos = map(int, race.remark.split()[4:7:2])
    assert (photos, agreeing > 21) == (30, True)


def test_the_tools_and_their_page(bench):
    add_run(0.9, root="runs")
    add_run(0.8, model="cnn", root="runs")
    raced(bench, *TINY, "data.performers=3", "--only", "audit")
    audit, ingest, report = raced(
        bench, "--only", "ingest", "--video", film("a.mp4"), "--only", "report", "--records", "runs"
    )
    assert [race.tenfold.work for race in (audit, ingest, report)] == [
        "300 photos",
        "30 s of video",
        "20 records",
    ]
    assert ingest.remark == "Crops written: 3 by us, and 3 by the peer."
    assert (bench("promote", "--to", "kept").status, bench("report", "kept").status) == (0, 0)
    for page in ("speed.html", "README.md"):
        assert f"{report.speedup:.1f}×" in Path("outputs/report", page).read_text(encoding="utf-8")


def test_a_missing_peer_is_named_and_ours_is_still_timed(bench, monkeypatch):
    monkeypatch.setattr("bench.speed.warping.RECORDINGS", {3: 2})
    [race] = raced(bench, "--only", "dtw")
    assert float(race.remark.split()[-1][:-1]) < 1e-5
    monkeypatch.setattr("bench.speed.course.find_spec", lambda _: None)
    outcome = bench("speed", "--only", "dtw")
    [race] = read_speed(Path("outputs/speed.json")).races
    assert (outcome.status, "[peers]" in outcome.err, race.usual, race.tenfold.work) == (
        1,
        True,
        None,
        "40 pairs",
    )


def test_fastai_gets_its_best_setting_on_validation_data(bench, monkeypatch):
    validation = {(96, 2e-3): 0.7, (96, 1e-2): 0.8, (160, 1e-2): 0.9, (224, 1e-2): 0.9}

    def fine_tune(module, arguments, folder):
        size, rate = arguments[2:4]
        write(
            folder / "scores.json",
            json.dumps({"val_accuracy": validation[size, rate], "accuracy": size / 300}),
        )
        return Timing(seconds=size)

    monkeypatch.setattr("bench.speed.course.find_spec", lambda _: True)
    monkeypatch.setattr("bench.speed.accuracy.timed", fine_tune)
    [race] = raced(bench, *TINY, "task=mudra", "--only", "accuracy")
    assert (race.usual.setting, race.usual.seconds, len(race.tried)) == ("160 px, rate 0.01", 160, 4)


def test_a_released_record_opens_and_another_file_is_not_overwritten(bench):
    write("outputs/speed.json", json.dumps(RELEASED))
    assert bench("report").status == 0
    assert "3.5×" in Path("outputs/report/speed.html").read_text(encoding="utf-8")
    write("notes.json", "{}")
    assert (bench("speed", "--out", "notes.json").status, Path("notes.json").read_text()) == (1, "{}")


def test_timings_from_another_machine_are_kept_beside_the_earlier_ones(bench):
    write("here/speed.json", json.dumps(RELEASED))
    elsewhere = RELEASED | {"hardware": RELEASED["hardware"] | {"cores": 64}}
    for speedup in (4.5, 5.5):
        races = [RELEASED["races"][0] | {"speedup": speedup}]
        write("there/speed.json", json.dumps(elsewhere | {"races": races}))
        assert bench("promote", "here", "there", "--to", "kept").status == 0
    assert bench("report", "kept").status == 0
    page = Path("outputs/report/speed.html").read_text(encoding="utf-8")
    assert [ratio in page for ratio in ("3.5×", "4.5×", "5.5×")] == [True, False, True]


def test_a_video_is_repeated_whole():
    assert checked_duration(ten_times_as_long(film("a.mp4"), Path("b.mp4"))) == pytest.approx(30)
