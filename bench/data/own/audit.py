"""Say what is in a folder or a table, and what would stop a run on it or flatter its score."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from bench.atomic import atomic_file
from bench.console import console, counted, number_table
from bench.csv_files import csv_text
from bench.data.cache import evenly_spaced
from bench.data.files import names_below
from bench.data.folder import OwnFiles
from bench.data.frames import picture_of
from bench.data.own.inspection import Inspection
from bench.data.own.layouts import holds_masks
from bench.data.own.listing import NOUNS, Item, has_kind
from bench.data.own.sheets import has_masks, listed_names
from bench.data.protocols import PARTS
from bench.figures.tiles import COLUMNS, TILE, Tile, sheet_of
from bench.settings import Kind

MOST_PRINTED = 5
MOST_ROWS = 40
KINDS: tuple[Kind, ...] = ("image", "clip", "joints")


def kind_at(path: Path) -> Kind:
    """That of most of its files."""
    if path.is_dir():
        names = names_below(path)
        if holds_masks(names):
            return "mask"
    elif has_masks(path):
        return "mask"
    else:
        names = listed_names(path)
    return max(KINDS, key=lambda kind: sum(has_kind(name, kind) for name in names))


@dataclass(frozen=True)
class Audit:
    files: OwnFiles
    inspection: Inspection

    @cached_property
    def readable(self) -> dict[int, Item]:
        found = self.inspection
        return {index: item for index, item in enumerate(found.scanned) if index not in found.scan.errors}

    def sets(self, first: Sequence[int]) -> list[list[Item]]:
        """Of two or more readable files."""
        members: dict[int, list[Item]] = {}
        for index, item in self.readable.items():
            members.setdefault(first[index], []).append(item)
        return [own for own in members.values() if len(own) > 1]

    def print(self) -> None:
        found, listing = self.inspection, self.inspection.listing
        console.print(f"{listing.root}: {len(listing.items):,} {NOUNS[listing.kind]}", style="bold")
        self._print_counts()
        if listing.ignored:
            console.print(
                f"Ignored {counted(len(listing.ignored), 'other file')}, such as {listing.ignored[0]}"
            )
        for name, first in {
            "Exact copies": found.scan.same_bytes,
            "Near or exact copies": found.scan.alike,
        }.items():
            sets = self.sets(first)
            repeats = counted(sum(len(own) - 1 for own in sets), "file")
            console.print(f"{name}: {repeats} repeating another, in {counted(len(sets), 'set')}")
        for what, key in {
            "labels": "label",
            "of your groups": "group",
            "parts of your split": "part",
        }.items():
            if mixed := sum(
                len({getattr(item, key) for item in own} - {""}) > 1 for own in self.sets(found.scan.alike)
            ):
                console.print(f"Of those sets, {mixed:,} span several {what}.")
        if found.has_cut_chains:
            console.print(
                "Some classes are mostly one video. A run splits those into blocks, so its score flatters."
            )
        for fault, count in Counter(problem.fault for problem in found.problems).items():
            console.print(f"{fault.capitalize()}: {count:,}", style="red")
            for problem in [problem for problem in found.problems if problem.fault == fault][:MOST_PRINTED]:
                console.print(f"  {problem.text}")
        if found.problems:
            left_out = counted(sum(found.left_out.values()), "file")
            console.print(f"A run stops at these. With data.leave_out=true, it goes on without {left_out}.")
        else:
            console.print("Nothing here stops a run.")

    def _print_counts(self) -> None:
        items, samples = self.inspection.listing.items, self.inspection.samples
        counts = Counter((item.label, item.part) for item in items)
        sizes = Counter(item.label for item in items)
        parts = [part for part in PARTS if any(own == part for _, own in counts)]
        usable = Counter(sample.label for sample in samples)
        groups = Counter(label for label, _ in {(sample.label, sample.group) for sample in samples})
        table = number_table("Class", ["Files", *map(str.capitalize, parts), "Usable", "Groups"])
        for label, size in sorted(sizes.items()):
            numbers = [size, *(counts[label, part] for part in parts), usable[label], groups[label]]
            table.add_row(label or "(none)", *(f"{number:,}" for number in numbers))
        console.print(table)

    def write(self, out: Path) -> list[Path]:
        with atomic_file(table := out / "findings.csv") as file:
            file.write(
                csv_text(("finding", "set", "path", "detail"), self._findings()).encode(errors="replace")
            )
        by_label: dict[str, list[Item]] = {}
        for item in self.readable.values():
            by_label.setdefault(item.label, []).append(item)
        rows = [_some(own, COLUMNS * max(1, 8 // len(by_label))) for _, own in sorted(by_label.items())]
        pairs = [item for own in self.sets(self.inspection.scan.alike) for item in (own[0], own[-1])]
        sheets = {"contact-sheet.jpg": rows, "duplicates.jpg": [pairs[: COLUMNS * MOST_ROWS // 4]]}
        written = [table]
        for name, shown in sheets.items():
            (out / name).unlink(missing_ok=True)
            if tiles := [tile for row in shown[:MOST_ROWS] for tile in self._tiles(row)]:
                with atomic_file(out / name) as file:
                    sheet_of(tiles).save(file, "JPEG", quality=85)
                written.append(out / name)
        return written

    def _findings(self) -> Iterator[tuple[object, ...]]:
        found = self.inspection
        for number, problem in enumerate(found.problems, 1):
            yield from ((problem.fault, number, name, problem.text) for name in problem.names)
        for finding, first in {"exact copy": found.scan.same_bytes, "near copy": found.scan.alike}.items():
            for number, own in enumerate(self.sets(first), 1):
                yield from ((finding, number, item.name, item.label) for item in own)
        yield from (("ignored", "", name, "") for name in found.listing.ignored)

    def _tiles(self, items: Sequence[Item]) -> list[Tile]:
        """They fill whole rows. What is not hand in a mask is dimmed."""
        source, masks = self.files.oriented(self.inspection.listing, items) if items else (None, None)
        tiles: list[Tile] = []
        for at, item in enumerate(items):
            assert source is not None
            picture = picture_of(source.read(at, TILE), TILE)
            if masks and picture is not None:
                picture = np.where(masks.read(at, TILE)[..., None], picture, picture // 3)
            tiles.append((picture, f"{item.label[:11]} {Path(item.name).stem[-9:]}"))
        return tiles + [(None, "")] * (-len(tiles) % COLUMNS)


def _some(items: Sequence[Item], at_most: int) -> list[Item]:
    return [items[at] for at in evenly_spaced(len(items), at_most)]
