"""The contact sheet: the collection at a glance."""

import math
import os
from itertools import count, zip_longest
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from bench.data.images import read_image
from bench.errors import UserError
from bench.ingest.manifest import Manifest
from bench.ingest.names import SHEET_STEM

TILE = 128
CAPTION = 14
COLUMNS = 12
MOST_TILES = 240
SIGNATURE = b"bench ingest"
"""A JPEG comment that tells our sheet, which may be replaced, from a user's file."""


def write_sheet(manifest: Manifest) -> Path:
    """Each tile is captioned with its line in the manifest and its label."""
    folder = manifest.path.parent
    lines = _chosen_lines(manifest)
    rows = max(1, math.ceil(len(lines) / COLUMNS))
    sheet = Image.new("RGB", (TILE * max(1, min(len(lines), COLUMNS)), rows * (TILE + CAPTION)))
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default_imagefont()
    for index, line in enumerate(lines):
        entry = manifest.by_line[line]
        left, top = index % COLUMNS * TILE, index // COLUMNS * (TILE + CAPTION)
        caption = f"{line} {entry.label}"
        try:
            sheet.paste(Image.fromarray(read_image(folder / entry.path, TILE)), (left, top))
        except UserError:
            caption = f"{line} unreadable"
        # The built-in font has Latin letters only, six pixels wide.
        draw.text((left + 2, top + TILE), caption.encode("ascii", "replace").decode()[: TILE // 6], font=font)
    path = _own_path(folder)
    sheet.save(path, quality=85, comment=SIGNATURE)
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
