"""A user's own folder, near-duplicates, and the dance pictures."""

import csv
import os
import shutil
from collections import Counter
from pathlib import Path

import pytest
from conftest import run_folders, write
from pictures import picture

from bench.data import files
from bench.data.folder import Folder
from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.experiment.record import read_record


def photos(root="photos", count=8):
    for number in range(count):
        picture(f"{root}/{'ab'[number % 2]}/{number}.jpg", number)


def samples(root="photos"):
    return {sample.id: sample for sample in Folder(path=root, least_groups=1).load("image").samples}


def test_a_folder_trains(bench):
    photos("मुद्रा (1)", 16)
    write("मुद्रा (1)/a/notes.txt", "")
    write("मुद्रा (1)/a/._0.jpg", "")
    outcome = bench("data=folder", "data.path=मुद्रा (1)", "budget=smoke")
    assert outcome.status == 0, outcome.err
    record = read_record(run_folders()[0])
    assert (record.data.classes, sum(record.split.samples.values())) == (("a", "b"), 16)


def test_copies_of_a_picture_share_a_group():
    photos()
    picture("photos/a/smaller.PNG", 0, side=60)
    picture("photos/a/darker.jpg", 0, gain=0.7)
    groups = Counter(sample.group for sample in samples().values())
    assert (groups["a/0"], len(groups)) == (3, 8)


def test_supplied_parts_are_read():
    photos("photos/Training")
    picture("photos/test/a/x.jpg", 99)
    found = {(sample.label, sample.supplied_part) for sample in samples().values()}
    assert found == {("a", "train"), ("b", "train"), ("a", "test")}


def test_a_manifest_gives_the_groups_after_pictures_are_moved_or_deleted():
    photos(count=4)
    write(
        "photos/manifest.csv",
        "path,label,group\n" + "".join(f"{'ab'[n % 2]}/{n}.jpg,,v{n}\n" for n in range(4)),
    )
    shutil.move("photos/a/0.jpg", "photos/b")
    os.remove("photos/b/1.jpg")
    assert [(s.label, s.group) for s in samples().values()] == [("a", "v2"), ("b", "v0"), ("b", "v3")]
    picture("photos/a/new.jpg", 9)
    with pytest.raises(UserError, match=r"no group for a/new\.jpg"):
        samples()


@pytest.mark.parametrize(("root", "message"), [("nowhere", "not a folder"), ("photos/a", "two classes")])
def test_a_wrong_folder_is_explained(root, message):
    photos()
    with pytest.raises(UserError, match=message):
        samples(root)


def test_a_remembered_digest_notices_an_edit_that_keeps_size_and_date(monkeypatch):
    write("set/a", "one")
    monkeypatch.setattr(files, "COARSEST_CLOCK_NS", -1)
    first, stat = files.content_digest(Path("set"), ["a"]), os.stat("set/a")
    with monkeypatch.context() as patch:
        patch.setattr(files, "files_digest", lambda *_: "read again")
        assert files.content_digest(Path("set"), ["a"]) == first
    while os.stat("set/a").st_ctime_ns == stat.st_ctime_ns:
        write("set/a", "two")
        os.utime("set/a", ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert files.content_digest(Path("set"), ["a"]) != first


def test_the_dance_pictures(real_data):
    root = real_data("hackerearth-dance")
    found = Composer().config(["task=dance_form"]).data.build().load("image").samples
    labels = {Path(sample.id).name: sample.label.lower() for sample in found}
    published = list(csv.reader((root / "dataset/train.csv").read_text().splitlines()))[1:]
    assert len(published) == 364
    assert all(labels[name] == label for name, label in published)
    assert len(found) == 520
    assert 412 <= len({sample.group for sample in found}) <= 415
