import csv
import shutil
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from conftest import bench_process, write
from videos import RATE, SKIN, add_silence, film, moving, scene

from bench.data.folder import Folder
from bench.data.images import read_image
from bench.ingest.names import safe_name
from bench.vision.video import open_video


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4 - 1])


def noisy(seconds=4):
    return list(np.random.default_rng(0).integers(0, 255, (seconds * RATE, 48, 64, 3), np.uint8))


def rows():
    with open("out/manifest.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def times():
    return sorted(float(row["time"]) for row in rows())


def files():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def is_skin(image):
    return image[..., 0].astype(int) - image[..., 2] > 50


@pytest.fixture
def ingest(bench):
    return lambda *arguments: bench("ingest", *arguments, "--out", "out")


def test_folders_become_a_data_set_grouped_by_video(ingest):
    for y, name in enumerate(["a/pataka/take.mp4", "b/pataka/take.mp4", "a/mushti/take.MOV"]):
        film(f"videos/{name}", moving(y=30 + 10 * y))
    write("videos/a/pataka/._take.mp4", "a resource fork")
    assert ingest("videos").status == 0
    assert list(rows()[0])[:3] == ["path", "label", "group"]
    samples = Folder(path="out").listing("image").items
    assert sorted(sample.label for sample in samples) == 3 * ["mushti"] + 6 * ["pataka"]
    assert len({sample.group for sample in samples}) == 3
    for row in rows():
        crop = read_image(Path("out", row["path"]), None)
        assert crop.shape[0] == crop.shape[1]
        assert is_skin(crop).mean() > 0.3
    assert is_skin(read_image(Path("out/contact-sheet.jpg"), None)).mean() > 0.2


def test_each_second_gives_its_sharp_frame(ingest):
    images = [
        image if index in (3, 17, 25) else cv2.GaussianBlur(image, (0, 0), 2)
        for index, image in enumerate(moving())
    ]
    ingest(film("a/v.mp4", images))
    assert times() == [0.3, 1.7, 2.5]


def test_a_held_pose_beats_a_moving_one(ingest):
    ingest(film("a/v.mp4", [scene(x) for x in (20, 35, 50, 65, 80, 80, 80, 100, 120, 140)]))
    assert times() == [0.5]


def test_a_new_pose_beats_a_known_one(ingest):
    ingest(film("a/v.mp4", 10 * [scene(30)] + 5 * [scene(32)] + 5 * [scene(120)]))
    assert times()[1] > 1.5


def test_blank_and_repeated_frames_are_dropped(ingest):
    ingest(film("a/v.mp4", 10 * [np.zeros_like(scene(0))] + 30 * [scene(30)]))
    assert [int(time) for time in times()] == [1]


def test_fewer_keyframes_stay_spread_and_are_ranked(ingest):
    ingest(film("a/v.mp4", moving(9)), "--most", 3)
    assert [time // 3 for time in times()] == [0, 1, 2]
    assert [row["rank"] for row in rows()] == ["1", "2", "3"]
    merits = [float(row["sharpness"]) * float(row["stillness"]) * float(row["novelty"]) for row in rows()]
    assert merits == sorted(merits, reverse=True)


def test_two_hands_give_two_crops(ingest):
    ingest(film("a/v.mp4", 5 * [cv2.circle(scene(30), (120, 50), 12, SKIN, -1)]), "--hands", 2)
    assert [int(row["left"]) > 80 for row in rows()] == [False, True]
    assert len(list(Path("out/a").iterdir())) == 2


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_a_phone_video_comes_out_upright(ingest, turns, mirrored):
    upright = scene(30, 25)
    stored = np.ascontiguousarray(np.rot90(upright[:, ::-1] if mirrored else upright, -turns))
    film(
        "a/v.mp4",
        3 * [stored],
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored),
    )
    ingest("a", "--whole-frames")
    image = read_image(Path("out", rows()[0]["path"]), None)
    assert np.abs(image.astype(int) - upright).mean() < 3


def test_pixels_come_out_square(ingest):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    ingest(film("a/v.mp4", 3 * [cv2.resize(scene(60), (80, 96))], prepare=widen), "--whole-frames")
    assert read_image(Path("out", rows()[0]["path"]), None).shape == (96, 160, 3)


def test_sampling_keeps_to_its_rate():
    with open_video(film("v.mp4", moving(6))) as video:
        assert [int(frame.time) for frame in video.frames(rate=1)] == [0, 1, 2, 3, 4, 5]


def test_a_variable_frame_rate_is_timed_by_its_stamps(ingest):
    assert ingest(film("a/v.mp4", [scene(x) for x in (20, 60, 100, 140)], times=[0, 2.5, 7, 8.1])).status == 0
    assert times() == [0, 2.5, 7, 8.1]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("v.mp4", "libx264"),
        ("v.mkv", "libx264"),
        ("v.ts", "libx264"),
        ("v.avi", "ffv1"),
        ("v.webm", "libvpx"),
    ],
)
def test_a_stretch_has_the_frames_of_its_times(name, codec):
    with open_video(film(name, moving(4), codec=codec)) as video:
        frames = [
            (frame.time, np.nonzero(is_skin(frame.rgb()))[1].mean()) for frame in video.frames(1.45, 3.95)
        ]
    assert [time for time, _ in frames] == pytest.approx(np.arange(15, 40) / RATE)
    assert [x for _, x in frames] == pytest.approx(20 + 3 * np.arange(15, 40), abs=1.4)


@pytest.mark.parametrize("name", ["a/v.mp4", "a/v.mkv"])
def test_sound_that_outlasts_the_picture_is_no_truncation(ingest, name):
    assert ingest(film(name, sound=6)).status == 0


def sound_only(path):
    with av.open(str(path), "w") as container:
        add_silence(container, 1)


BAD_FILES = {
    "index-last.mp4": (lambda path: cut(film(path, noisy())), "index is missing"),
    "index-first.mp4": (
        lambda path: cut(film(path, noisy(), options={"movflags": "faststart"})),
        "breaks off",
    ),
    "cut.mkv": (lambda path: cut(film(path, noisy())), "breaks off"),
    "cut.avi": (lambda path: cut(film(path, noisy(), codec="mpeg4")), "breaks off"),
    "cut.ts": (lambda path: cut(film(path, noisy())), "breaks off"),
    "sound.mp4": (sound_only, "audio only"),
    "empty.mp4": (Path.touch, "is empty"),
    "page.mp4": (lambda path: write(path, "<html>Not found</html>"), "not a video"),
    "photo.png": (lambda path: cv2.imwrite(str(path), scene(30)), "not a video"),
    "black.mp4": (lambda path: film(path, 5 * [np.zeros_like(scene(0))]), "blank"),
    "huge.y4m": (lambda path: write(path, "YUV4MPEG2 W8000 H8000 F1:1 C420\nFRAME\n"), "past the limit"),
    "absent.mp4": (lambda path: None, "no file"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_explained_and_the_others_are_done(ingest, name):
    make, cause = BAD_FILES[name]
    make(Path(name))
    outcome = ingest(name, film("good/v.mp4"))
    assert outcome.status == 1
    assert name in outcome.err
    assert cause in outcome.err
    assert len(rows()) == 3
    assert {path.name for path in Path("out").iterdir()} == {"good", "manifest.csv", "contact-sheet.jpg"}


def test_the_part_before_a_cut_can_be_used(ingest):
    cut(film("v.mp4", noisy(8), options={"movflags": "faststart"}))
    write("table.csv", "video,start,end,label\nv.mp4,0,4,a\n")
    assert ingest("--segments", "table.csv").status == 0
    assert len(rows()) == 4


def test_a_table_gives_labels_and_performers(ingest):
    film("videos/day 1/Take.mp4", moving(6))
    film("videos/other.mp4")
    write(
        "table.csv",
        "Video;Start;End;Label;Performer\ntake;0,5;0:02,5;pataka;Asha\n"
        "videos\\day 1\\Take.mp4;4;;mushti;Asha\nother.mp4;;1;pataka;\n",
    )
    assert ingest("videos", "--segments", "table.csv").status == 0
    found = [(row["label"], row["group"].split("-")[0], float(row["time"])) for row in rows()]
    assert [entry[:2] for entry in found] == [
        *2 * [("pataka", "Asha")],
        *2 * [("mushti", "Asha")],
        ("pataka", "other"),
    ]
    assert all(0.5 <= time < 2.5 for *_, time in found[:2])
    assert all(time >= 4 for *_, time in found[2:4])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a/v.mp4,2,1,x,", "must come after"),
        ("a/v.mp4,soon,2,x,", "not a time"),
        ("a/v.mp4,1,2,X,", "is written 'x' above"),
        ("a/v.mp4,1,2,,", "label is empty"),
        ("a/v.mp4,0.5,2,y,", "overlaps table.csv, line 2"),
        ("a/v.mp4,1,2,x,Asha", "name a performer"),
        ("a/v.mp4,1,00:02:00,x,", "lasts 3.0 s"),
        ("v.mp4,1,2,x,", "may be"),
        ("w.mp4,1,2,x,", "no video 'w.mp4'"),
        (f"a/v.mp4,1,2,{'x' * 300},", "255 bytes"),
    ],
)
def test_a_mistake_in_the_table_is_named(ingest, row, cause):
    film("a/v.mp4"), film("b/v.mp4")
    write("table.csv", f"video,start,end,label,performer\na/v.mp4,0,1,x,\n{row}\n")
    outcome = ingest("a", "b", "--segments", "table.csv")
    assert outcome.status == 1
    assert "table.csv, line 3: " in outcome.err
    assert cause in outcome.err


def test_a_users_text_stays_text(ingest):
    labels = ["../x", "=1+1", "पताका", "manifest.csv", "..", "a/b", "a%2Fb", "NUL"]
    film("=cmd: [x].mp4", moving(8))
    lines = [f"=cmd: [x].mp4,{index},{index + 1},{label},@me" for index, label in enumerate(labels)]
    write("table.csv", "\n".join(["video,start,end,label,performer", *lines]))
    assert ingest("--segments", "table.csv").status == 0
    assert {path.name for path in Path().iterdir()} == {"=cmd: [x].mp4", "table.csv", "out"}
    found = {sample.label for sample in Folder(path="out").listing("image").items}
    assert len(found) == len(labels)
    assert "पताका" in found
    assert not any(cell.startswith(tuple("=+-@")) for row in rows() for cell in row.values())


def test_a_name_that_is_not_unicode_becomes_one():
    assert safe_name("caf\udce9") == "caf%E9"


def test_a_video_counts_once_under_any_name(ingest):
    shutil.copy(film("a/v.mp4"), "a/copy.mp4")
    assert ingest("a", "a/v.mp4", "a/../a/v.mp4").status == 0
    assert len(rows()) == 3
    outcome = ingest("a/v.mp4", "--label", "b")
    assert outcome.status == 1
    assert "another label" in outcome.err
    assert len(rows()) == 3


def test_a_second_run_adds_and_keeps_what_the_user_did(ingest):
    write("out/contact-sheet.jpg", "mine")
    ingest(film("videos/a/v.mp4"))
    deleted = Path("out", rows()[0]["path"])
    deleted.unlink()
    manifest = Path("out/manifest.csv")
    write(manifest, manifest.read_text().replace("digest\n", "digest,note\n").rstrip() + ",good")
    film("videos/b/v.mp4", moving(y=60))
    assert ingest("videos").status == 0
    assert [row["label"] for row in rows()] == list("aaabbb")
    assert rows()[2]["note"] == "good"
    assert not deleted.exists()
    assert Path("out/contact-sheet.jpg").read_text() == "mine"
    assert len(list(Path("out").glob("*.jpg"))) == 2


def test_images_with_no_row_are_reused_but_never_overwritten(ingest):
    ingest(film("a/v.mp4"))
    edited = Path("out", rows()[0]["path"])
    write(edited, "retouched")
    Path("out/manifest.csv").unlink()
    assert ingest("a").status == 0
    assert edited.read_text() == "retouched"
    assert len(list(Path("out/a").iterdir())) == 4


def test_someone_elses_manifest_is_left_alone(ingest):
    write("out/manifest.csv", "path,label,group\n")
    before = files()
    outcome = ingest(film("a/v.mp4"))
    assert outcome.status == 1
    assert "another --out" in outcome.err
    assert files() == before


@pytest.mark.parametrize("option", ["--every=0", "--every=nan", "--most=0", "--hands=-1"])
def test_a_senseless_number_is_refused(ingest, option):
    assert "must be more than 0" in ingest("a", option).err


def test_help_loads_nothing_heavy():
    outcome = bench_process("ingest", "--help", python_options=["-X", "importtime"])
    assert "--segments" in outcome.out
    assert not {"torch", "cv2", "av"} & set(outcome.err.split())


def test_a_real_dancers_hands_are_found(ingest, real_data):
    assert ingest(real_data("dance-clips") / "bharat_Trim_3_sec.mp4").status == 0
    assert len(rows()) >= 3
    assert all(int(row["right"]) - int(row["left"]) < 100 and int(row["bottom"]) < 200 for row in rows())
