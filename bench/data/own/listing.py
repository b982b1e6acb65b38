"""What a folder or a table says of its files, before any is opened."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from bench.data.dataset import Part
from bench.data.images import IMAGE_SUFFIXES
from bench.errors import UserError
from bench.settings import Kind
from bench.vision.video import VIDEO_SUFFIXES

Fault = Literal["unreadable", "no label", "no mask", "no group", "two labels", "leak", "class too small"]

PART_NAMES: dict[str, Part] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "image": IMAGE_SUFFIXES,
    "mask": IMAGE_SUFFIXES,
    "clip": VIDEO_SUFFIXES,
    "joints": (".csv", ".tsv"),
}
NOUNS = {"image": "images", "mask": "images", "clip": "videos", "joints": "videos or joint CSVs"}
HAND = "hand"
"""The label of every sample that has a mask."""


@dataclass(frozen=True)
class Item:
    name: str
    """Its path from the root."""
    label: str
    part: Part | None = None
    action: str = ""
    group: str | None = None
    """`None` where the user gives no groups, and empty where only this file has none."""
    mask: str | None = None


@dataclass(frozen=True)
class Problem:
    fault: Fault
    text: str
    names: tuple[str, ...]
    """The files that have to go."""


@dataclass
class Listing:
    root: Path
    kind: Kind
    """Of the files, which may be videos where joints were asked for."""
    items: list[Item]
    problems: list[Problem] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    """Files of other types."""


def part_named(name: str) -> Part | None:
    """Also of `Training Set` and `seg_test`."""
    parts = {PART_NAMES[word] for word in re.findall(r"[a-z]+", name.lower()) if word in PART_NAMES}
    return parts.pop() if len(parts) == 1 else None


def kind_held(names: list[str], asked: Kind, where: Path) -> Kind:
    """Where joints are asked for, videos will do."""
    if asked != "joints":
        return asked
    videos = [name for name in names if has_kind(name, "clip")]
    tables = [name for name in names if has_kind(name, "joints")]
    if videos and tables:
        raise UserError(
            f"{where} holds both videos ({videos[0]}) and tables ({tables[0]}). Keep each kind in a "
            "folder of its own."
        )
    return "clip" if videos else asked


def has_kind(name: str, kind: Kind) -> bool:
    return name.lower().endswith(SUFFIXES[kind])
