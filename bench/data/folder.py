"""A user's own photos, videos or joint recordings: a folder a class, perhaps inside train, val and test."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from pydantic import Field

from bench.data.dataset import Dataset, Part, Sample, Source
from bench.data.duplicates import first_copies
from bench.data.files import content_digest, names_below
from bench.data.images import IMAGE_SUFFIXES, ImageFiles
from bench.data.joints.tables import JointFiles, JointSettings
from bench.data.tables import read_table
from bench.data.videos import VideoFiles, VideoSettings
from bench.digest import value_digest
from bench.errors import UserError
from bench.ingest.names import MANIFEST_FILE
from bench.settings import Kind, Settings
from bench.vision.video import VIDEO_SUFFIXES, open_video

PART_FOLDERS: dict[str, Part] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "image": IMAGE_SUFFIXES,
    "clip": VIDEO_SUFFIXES,
    "joints": (".csv", ".tsv"),
}
NOUNS = {"image": "images", "clip": "videos", "joints": "videos or joint CSVs"}


class Folder(Settings):
    path: str = Field(min_length=1)
    video: VideoSettings = VideoSettings()
    joints: JointSettings = JointSettings()

    def load(self, kind: Kind) -> Dataset:
        root = Path(self.path)
        if not root.is_dir():
            raise UserError(f"data.path={root} is not a folder.")
        held, names = _files(root, kind)
        places = [_place(root, name, by_action=kind == "joints") for name in names]
        if len(classes := {label for label, _, _ in places}) < 2:
            raise UserError(
                f"{root} needs a folder of {NOUNS[kind]} for each of at least two classes, "
                f"and has: {', '.join(classes) or 'none'}."
            )
        source = self._source(root, names, held)
        if (root / MANIFEST_FILE).is_file():
            groups = _listed_groups(root / MANIFEST_FILE, names)
        else:
            groups = [
                names[at] for at in (first_copies(source) if held == "image" else _same_bytes(root, names))
            ]
        samples = (
            Sample(name, label, group, part, action)
            for name, (label, action, part), group in zip(names, places, groups, strict=True)
        )
        return Dataset(tuple(samples), source, kind=held)

    def _source(self, root: Path, names: tuple[str, ...], kind: Kind) -> Source:
        digest = content_digest(root, names)
        if kind == "joints":
            return JointFiles(root, names, value_digest([digest, self.joints.model_dump()]), self.joints)
        if kind == "clip":
            _check_that_all_open(root, names)
            return VideoFiles(root, names, value_digest([digest, self.video.model_dump()]), self.video)
        return ImageFiles(root, names, digest)


def _files(root: Path, asked: Kind) -> tuple[Kind, tuple[str, ...]]:
    """Where joints are asked for, videos will do."""
    below = [name for name in names_below(root) if "/" in name]
    found = {
        kind: tuple(name for name in below if name.lower().endswith(ends)) for kind, ends in SUFFIXES.items()
    }
    if asked == "joints" and found["clip"]:
        if found["joints"]:
            raise UserError(
                f"{root} holds both videos ({found['clip'][0]}) and tables ({found['joints'][0]}). "
                "Keep each kind in a folder of its own."
            )
        return "clip", found["clip"]
    return asked, found[asked]


def _place(root: Path, name: str, by_action: bool) -> tuple[str, str, Part | None]:
    """A file's class, action and supplied part."""
    folders = PurePosixPath(name).parent.parts
    part = PART_FOLDERS.get(folders[0].lower())
    below = folders[1:] if part else folders
    if not below:
        raise UserError(f"{root / name} has no class. Put it in {root / folders[0] / '<class>'}.")
    if by_action and len(below) < 2:
        raise UserError(f"{root / name} has no action. Lay the files out as <person>/<action>/<file>.")
    return below[0], below[1] if by_action else "", part


def _check_that_all_open(root: Path, names: Sequence[str]) -> None:
    problems = []
    for name in names:
        try:
            with open_video(root / name):
                pass
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise UserError("\n".join(problems))


def _same_bytes(root: Path, names: Sequence[str]) -> list[int]:
    """For each file, the index of the first that is the same."""
    sizes = [(root / name).stat().st_size for name in names]
    counts, first = Counter(sizes), dict[object, int]()

    def content(name: str, size: int) -> object:
        if counts[size] == 1:
            return size
        with (root / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()

    return [first.setdefault(content(name, sizes[at]), at) for at, name in enumerate(names)]


def _listed_groups(manifest: Path, names: Sequence[str]) -> list[str]:
    """Also for a file that was moved to another class."""
    by_path = {row.cells["path"]: row.cells["group"] for row in read_table(manifest, ["path", "group"])}
    by_file: dict[str, set[str]] = {}
    for path, group in by_path.items():
        by_file.setdefault(PurePosixPath(path).name, set()).add(group)
    groups: list[str] = []
    for name in names:
        found = {by_path[name]} if name in by_path else by_file.get(PurePosixPath(name).name, set())
        if len(found) != 1 or "" in found:
            raise UserError(f"{manifest} gives no group for {name}. Add a row for it, or remove the file.")
        groups.extend(found)
    return groups
