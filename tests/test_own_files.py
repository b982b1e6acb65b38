"""Files as people have them: formats, layouts, tables, masks, what stops a run, and `audit`."""

import csv
import os
import shutil
import struct
import unicodedata
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from conftest import run_folders, write
from pictures import pattern, picture, save
from PIL import Image
from videos import film

from bench.data import duplicates, videos
from bench.data.folder import Folder, Table
from bench.data.images import read_image, upright_size
from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.experiment.plan import Planner
from bench.experiment.record import read_record


def turned(image):
    exif = Image.Exif()
    exif[0x112] = 6
    return image.transpose(Image.Transpose.ROTATE_90), {"exif": exif.tobytes()}


def with_hidden_noise(image):
    """Transparent where the clean picture is white."""
    pixels = np.array(image.convert("RGBA"))
    pixels[(pixels[..., :3] == 255).all(axis=2)] = (9, 200, 9, 0)
    return Image.fromarray(pixels), {}


FORMS = [
    (".JPG", "JPEG", lambda image: (image, {})),
    (".jpg", "PNG", lambda image: (image, {})),
    (".png", "JPEG", turned),
    (".PNG", "PNG", lambda image: (image.quantize(256), {})),
    (".png", "PNG", with_hidden_noise),
    (".webp", "WEBP", turned),
    ("", "BMP", lambda image: (image, {})),
    (".tiff", "TIFF", turned),
    (".jpeg", "JPEG", lambda image: (image.convert("CMYK"), {})),
    (".HEIC", "HEIF", turned),
    (".png", "PNG", lambda image: (image.convert("L"), {})),
    (".tif", "TIFF", lambda image: (Image.fromarray(np.asarray(image.convert("L")) * np.uint16(257)), {})),
]


def clean(seed):
    pixels = np.repeat(pattern(seed)[:64, :, :1], 3, axis=2) + np.array([6, 3, 0], np.uint8)
    pixels[:16, :16] = 255
    return Image.fromarray(pixels)


def save_as(stem, image, form):
    suffix, name, change = form
    changed, options = change(image)
    save(f"{stem}{suffix}", changed, format=name, **options)
    return Path(f"{stem}{suffix}")


def planned(*overrides):
    [job] = Planner(Composer()).plan(overrides, multirun=False).jobs
    return job.data


def photos(root="photos", count=12):
    for number in range(count):
        picture(f"{root}/{'ab'[number % 2]}/{number}.jpg", number)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_picture_reads_alike(form):
    path = save_as("x", clean(0), form)
    assert np.abs(read_image(path, None).astype(int) - np.asarray(clean(0))).mean() < 4
    assert np.abs(read_image(path, 32).astype(int) - np.asarray(clean(0).resize((32, 32)))).mean() < 5
    assert upright_size(path) == (96, 64)


def test_a_messy_copy_gives_the_same_samples_labels_and_split():
    messy = Path("मेरी photos (2)", "Export")
    for number in range(36):
        label = ("Kapitthá", "सूची")[number % 2]
        save(f"clean/{label}/img {number}.png", clean(number))
        save_as(
            messy / unicodedata.normalize("NFD", label) / f"IMG {number}", clean(number), FORMS[number % 12]
        )
    for litter in (".DS_Store", "सूची/Thumbs.db", "सूची/._IMG 1.jpg", "../__MACOSX/सूची/x.jpg", "सूची/notes.txt"):
        write(messy / litter, "x")
    os.symlink("..", messy / "सूची/loop")

    def split(root):
        data = planned("data=folder", f"data.path={root}")
        labels = {sample.id: sample.label for sample in data.dataset.samples}
        return {Path(name).stem.lower(): (labels[name], part) for name, part, *_ in data.rows}

    assert split(messy.parent) == split("clean")
    assert len(split("clean")) == 36


def test_a_picture_or_a_video_past_the_limit_is_refused_from_its_header(monkeypatch):
    picture("huge.png", 0)
    data = bytearray(Path("huge.png").read_bytes())
    for side in (11_000, 60_000):
        data[16:24] = struct.pack(">II", side, side)
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
        Path("huge.png").write_bytes(data)
        with pytest.raises(UserError, match="limit of 120,000,000 pixels"):
            read_image(Path("huge.png"), 32)
    monkeypatch.setattr(videos, "MOST_FRAMES", 29)
    with pytest.raises(UserError, match="limit of 29 frames"):
        videos.checked_duration(film("long.mp4"))


def test_all_problems_stop_a_run_together_or_are_left_out_and_counted(bench):
    photos(count=20)
    write("photos/a/empty.jpg", "")
    Path("photos/b/cut.jpg").write_bytes(Path("photos/b/1.jpg").read_bytes()[:900])
    os.symlink("nowhere.jpg", "photos/b/link.jpg")
    shutil.copy("photos/a/0.jpg", "photos/b/copy.jpg")
    save("photos/b/resaved.png", read_image(Path("photos/a/2.jpg"), 80))
    picture("photos/rare/only.jpg", 99)
    line = ["data=folder", "data.path=photos", "model=knn", "budget=smoke"]
    refused = bench(*line)
    assert (refused.status, Path("outputs").exists(), "Traceback" in refused.err) == (1, False, False)
    for name in ("empty", "cut", "link", "a/0", "copy", "a/2", "resaved", "only", "leave_out=true"):
        assert name in refused.err
    assert "8 files left out" in bench(*line, "data.leave_out=true").out
    record = read_record(run_folders()[0])
    assert record.data.left_out == {"unreadable": 3, "two labels": 4, "class too small": 1}
    assert (record.data.classes, sum(record.split.samples.values())) == (("a", "b"), 18)


def test_a_small_change_in_a_still_scene_is_no_conflict():
    for number in range(8):
        pixels = pattern(number // 2, 256)
        pixels[100:108, 100:108] = 255 * (number % 2)
        save(f"photos/{'ab'[number % 2]}/{number}.png", pixels)
    samples = Folder(path="photos").load("image").samples
    assert (len(samples), len({sample.group for sample in samples})) == (8, 4)


def test_a_given_split_under_its_usual_names_keeps_its_test_part_and_loses_its_leaks():
    photos("set/Training Set")
    picture("set/seg_test/A/x.jpg", 0, side=70)
    picture("set/seg_test/B/y.jpg", 50)
    with pytest.raises(UserError, match=r"leak: .*a/0\.jpg is in train"):
        Folder(path="set").load("image")
    samples = Folder(path="set", leave_out=True).load("image").samples
    assert Counter((sample.label, sample.supplied_part) for sample in samples) == {
        ("a", "train"): 5,
        ("b", "train"): 6,
        ("a", "test"): 1,
        ("b", "test"): 1,
    }
    assert len(planned("data=folder", "data.path=set", "task=dance_form", "protocol=paper").rows) == 14


def test_a_manifest_beside_the_folder_that_holds_the_classes_is_used():
    photos("set/photos")
    write(
        "set/manifest.csv",
        "path,group\n" + "".join(f"photos/{'ab'[n % 2]}/{n}.jpg,{n // 4}\n" for n in range(12)),
    )
    assert {sample.group for sample in Folder(path="set").load("image").samples} == {"0", "1", "2"}


def test_a_copy_across_a_given_split_is_a_leak_whatever_its_group():
    photos("set/train")
    Path("set/test/a").mkdir(parents=True)
    shutil.copy("set/train/a/0.jpg", "set/test/a/99.jpg")
    with pytest.raises(UserError, match=r"leak: .*a/0\.jpg is in train"):
        Folder(path="set", group_pattern=r"\d+").load("image")


def test_a_pattern_gives_the_groups():
    photos()
    samples = planned("data=folder", "data.path=photos", r"data.group_pattern=^(\d)\d{0,1}\.").dataset.samples
    assert {sample.id for sample in samples if sample.group == "1"} == {"b/1.jpg", "a/10.jpg", "b/11.jpg"}
    with pytest.raises(UserError, match=r"no group for a/10\.jpg"):
        planned("data=folder", "data.path=photos", r"data.group_pattern=^\d\.")
    with pytest.raises(UserError, match="not a regular expression"):
        planned("data=folder", "data.path=photos", "data.group_pattern=(")


def test_a_class_that_is_one_video_is_split_in_blocks_with_gaps():
    for label, seeds in {"a": (0, 1), "b": (2, 3)}.items():
        for frame in range(200):
            blend = pattern(seeds[0], 32) * (1 - frame / 200) + pattern(seeds[1], 32) * (frame / 200)
            save(f"frames/{label}/{frame}.png", blend.astype(np.uint8))
    data = planned("data=folder", "data.path=frames")
    assert "blocks" in data.dataset.remark
    for label in "ab":
        part_of = {int(Path(name).stem): part for name, part, *_ in data.rows if name.startswith(label)}
        assert set(part_of.values()) == {"train", "val", "test"}
        assert all(
            part_of.get(frame + step, part) == part for frame, part in part_of.items() for step in (1, 2, 3)
        )


def test_the_trees_find_what_comparing_all_pairs_finds(monkeypatch):
    rng = np.random.default_rng(0)
    pictures = [pattern(seed, 32) for seed in range(2500)]
    pictures += [(own + rng.normal(0, 9, own.shape)).clip(0, 255).astype(np.uint8) for own in pictures[:1000]]
    signatures, labels = np.stack([duplicates.signature(own) for own in pictures]), np.zeros(3500, int)
    exact = duplicates.likeness(signatures, labels).first
    monkeypatch.setattr(duplicates, "ALL_PAIRS_UP_TO", 0)
    monkeypatch.setattr(duplicates, "LEAF", 64)
    assert (exact[2500:] == np.arange(1000)).sum() > 400
    assert (duplicates.likeness(signatures, labels).first == exact).all()


def test_a_table_as_excel_saves_it():
    photos()
    rows = [
        (f"{'ab'[n % 2]}/{n}.jpg", ("Lotus", "Needle")[n % 2], f"P{n // 2}", "test" * (n > 9))
        for n in range(12)
    ]
    write("photos/clean.csv", "path,label,group,split\n" + "".join(",".join(row) + "\n" for row in rows))
    typed = [
        (path.upper().replace("/", "\\"), label, group, split.title()) for path, label, group, split in rows
    ]
    typed[0] = (str(Path("photos/a/0.jpg").absolute()), " lotus ", "p0", "")
    lines = [
        "\ufeffMy photos;;;",
        "File Name;Class;Performer;Split",
        *map(";".join, typed[::-1]),
        ";;;",
        ";".join(typed[3]),
    ]
    write("photos/excel.csv", "\r\n".join(lines))
    samples = Table(path="photos/clean.csv").load("image").samples
    assert Table(path="photos/excel.csv").load("image").samples == samples
    assert Counter(sample.supplied_part for sample in samples) == {None: 10, "test": 2}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a/0.jpg,b,", r"two labels.*a/0\.jpg"),
        ("a/0.jpg,a,test", "listed 2 times"),
        ("a/none.jpg,a,", "no file"),
        ("a/12.jpg,,", r"line 14: a/12\.jpg has no label"),
        ("a/12.jpg,a,later", "line 14: the split 'later'"),
    ],
)
def test_a_bad_row_is_explained(row, message):
    photos(count=13)
    rows = "".join(f"{'ab'[n % 2]}/{n}.jpg,{'ab'[n % 2]},\n" for n in range(12))
    write("photos.csv", f"path,label,split\n{rows}{row}\n")
    with pytest.raises(UserError, match=message):
        Table(path="photos.csv").load("image")


def truth(number):
    mask = np.zeros((96, 96), bool)
    mask[20 + number :, 30:60] = True
    return mask


def in_a_palette(mask):
    image = Image.fromarray(mask.astype(np.uint8)).convert("P")
    image.putpalette([0, 0, 0, 128, 0, 0])
    return image


@pytest.mark.parametrize(
    ("photo", "mask", "drawn"),
    [
        ("images/{}.jpg", "masks/{}.png", lambda mask: mask * np.uint8(255)),
        ("JPEGImages/{}.jpg", "Annotations/{}.PNG", in_a_palette),
        ("all/{}.jpg", "all/{}_mask.png", lambda mask: mask),
        ("all/{}.jpg", "all/{}.bmp", lambda mask: ~mask),
        ("train_images/{}.jpg", "train_labels/{}.png", lambda mask: mask.astype(np.uint8)),
        (
            "train/img/{}.jpg",
            "train/gt/{}.png",
            lambda mask: np.dstack([np.zeros((*mask.shape, 3)), mask * 255]).astype(np.uint8),
        ),
    ],
)
def test_masks_in_their_usual_layouts_and_encodings(photo, mask, drawn):
    for number in range(4):
        picture(f"set/{photo.format(number)}", number)
        save(f"set/{mask.format(number)}", drawn(truth(number)))
    write("set/list.csv", "image,mask\n" + "".join(f"{photo.format(n)},{mask.format(n)}\n" for n in range(4)))
    for files in (Folder(path="set"), Table(path="set/list.csv")):
        masks = files.load("mask").masks
        assert [(masks.read(at, None) == truth(at)).all() for at in range(len(masks))] == [True] * 4
    picture(f"set/{photo.format(8)}", 8)
    save(f"set/{mask.format(0)}", drawn(truth(0)[:50]))
    with pytest.raises(UserError, match=r"(?s)8\.jpg has no mask.*0\.jpg is 96×96.* 96×50"):
        Folder(path="set").load("mask")


def test_audit_lists_every_finding_and_changes_nothing(bench):
    photos("set/train")
    picture("set/test/=1+1/x.jpg", 0, gain=0.8)
    shutil.copy("set/train/b/1.jpg", "set/train/b/again.jpg")
    write("set/train/a/bad.png", "text")
    write("set/readme.txt", "")
    before = sorted(Path("set").rglob("*"))
    outcome = bench("audit", "set", "--out", "found")
    assert (outcome.status, sorted(Path("set").rglob("*"))) == (0, before)
    assert "Exact copies: 1 file repeating" in outcome.out
    assert "Near or exact copies: 2 files repeating another, in 2 sets" in outcome.out
    findings = list(csv.DictReader(Path("found/findings.csv").read_text().splitlines()))
    assert {(row["finding"], row["path"]) for row in findings} >= {
        *[("unreadable", "train/a/bad.png"), ("leak", "train/a/0.jpg"), ("ignored", "readme.txt")],
        *[("exact copy", "train/b/again.jpg"), ("class too small", "test/=1+1/x.jpg")],
    }
    assert not any(row["detail"].startswith("=") for row in findings)
    assert all(Image.open(f"found/{name}.jpg").width > 500 for name in ("contact-sheet", "duplicates"))


def test_audit_on_real_sets(bench, real_data):
    dance = bench("audit", real_data("hackerearth-dance")).out
    assert int(dance.split("Near or exact copies: ")[1].split()[0]) in range(105, 109)
    assert "Near or exact copies: 0 files" in bench("audit", real_data("kokul-mudras")).out
