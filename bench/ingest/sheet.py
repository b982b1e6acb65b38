"""The contact sheet: the collection at a glance."""

import os
from itertools import count, zip_longest
from pathlib import Path

from PIL import Image

from bench.data.images import read_image
from bench.errors import UserError
from bench.figures.tiles import TILE, Tile, sheet_of
from bench.ingest.manifest import Manifest
from bench.ingest.names import SHEET_STEM

MOST_TILES = 240
SIGNATURE = b"bench ingest"
"""A JPEG comment that tells our sheet, which may be replaced, from a user's file."""


def write_sheet(manifest: Manifest) -> Path:
    """Each tile is captioned with its line in the manifest and its label."""
    folder = manifest.path.parent
    tiles: list[Tile] = []
    for line in _chosen_lines(manifest):
        entry = manifest.by_line[line]
        try:
            tiles.append((read_image(folder / entry.path, TILE), f"{line} {entry.label}"))
        except UserError:
            tiles.append((None, f"{line} unreadable"))
    path = _own_path(folder)
    sheet_of(tiles).save(path, quality=85, comment=SIGNATURE)
    return path


def _chosen_lines(manifest: Manifest) -> list[int]:
    """By label. Where not all fit, each label has an equal share, spread evenly over its images."""
    by_label: dict[str, list[int]] = {}
    for line, entry in manifest.by_line.items():
        if os.path.isfile(manifest.path.parent / entry.path):
            by_label.setdefault(entry.label, []).append(line)
    turns = [
        label for turn in zip_longest(*([key] * len(by_label[key]) for key in by_label)) for label in turn
    ]
    seats = [label for label in turns if label is not None][:MOST_TILES]
    chosen = []
    for label, lines in sorted(by_label.items()):
        share = seats.count(label)
        chosen += [lines[index * len(lines) // share] for index in range(share)]
    return chosen


def _own_path(folder: Path) -> Path:
    paths = (folder / f"{SHEET_STEM}{f'-{number}' if number > 1 else ''}.jpg" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path) or _is_ours(path))


def _is_ours(path: Path) -> bool:
    try:
        with Image.open(path) as image:
            return image.info.get("comment") == SIGNATURE
    except OSError:
        return False
