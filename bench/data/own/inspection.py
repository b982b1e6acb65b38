"""Everything that is wrong with a listing, and the samples that remain without those files."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bench.data.dataset import Sample, Source
from bench.data.masks import MaskFiles
from bench.data.own.grouping import picture_groups, with_chains_cut
from bench.data.own.listing import Item, Listing, Problem
from bench.data.own.scan import Scan, scan
from bench.data.protocols import PARTS

MOST_NAMED = 8

Opener = Callable[[Listing, Sequence[Item]], tuple[Source, MaskFiles | None]]


@dataclass(frozen=True)
class Inspection:
    listing: Listing
    scanned: list[Item]
    scan: Scan
    problems: list[Problem]
    kept: list[Item]
    samples: list[Sample]
    """Of `kept`."""
    has_cut_chains: bool

    @property
    def left_out(self) -> dict[str, int]:
        """Each file counts under its first fault."""
        faults = {name: problem.fault for problem in reversed(self.problems) for name in problem.names}
        return dict(Counter(faults.values()))


def inspect(listing: Listing, open_files: Opener, least_groups: int) -> Inspection:
    """With a `least_groups` of 1, groups are not kept apart, so leaks and small classes are no problem."""
    problems = [*listing.problems, *_unopenable(listing)]
    items = _without(listing.items, [problem for problem in problems if problem.fault != "no label"])
    names, labels = [item.name for item in items], [item.label for item in items]
    found = scan(listing.root, names, labels, *open_files(listing, items)) if items else Scan({}, [], [], [])
    problems += [Problem("unreadable", error, (names[index],)) for index, error in found.errors.items()]
    problems += [
        Problem("no group", f"There is no group for {item.name}.", (item.name,))
        for item in items
        if item.group == ""
    ]
    problems += _listed_twice(listing.root, items)
    problems += _conflicts(listing.root, items, found)

    gone = _names_in(problems)
    kept = [index for index, name in enumerate(names) if name not in gone]
    samples = _samples([items[at] for at in kept], [found.alike[at] for at in kept], listing)
    ungrouped = bool(samples) and items[0].group is None and listing.kind == "image"
    cut = with_chains_cut(samples, [found.same_bytes[at] for at in kept]) if ungrouped else samples
    if least_groups > 1:
        problems += _leaks(cut, listing.root)
        # The user's own groups may put one file in two of them.
        by_bytes = [
            replace(sample, group=str(found.same_bytes[at])) for sample, at in zip(cut, kept, strict=True)
        ]
        problems += _leaks(_left(by_bytes, problems), listing.root)
        problems += _small_classes(_left(cut, problems), least_groups)
    return Inspection(
        listing, items, found, problems, _without(items, problems), _left(cut, problems), cut != samples
    )


def _samples(items: Sequence[Item], alike: Sequence[int], listing: Listing) -> list[Sample]:
    if items and items[0].group is not None:
        groups = [item.group or "" for item in items]
    elif listing.kind in ("image", "mask"):
        groups = picture_groups(items, alike)
    else:
        name_of: dict[int, str] = {}
        groups = [name_of.setdefault(first, item.name) for item, first in zip(items, alike, strict=True)]
    return [
        Sample(item.name, item.label, group, item.part, item.action)
        for item, group in zip(items, groups, strict=True)
    ]


def _names_in(problems: Iterable[Problem]) -> set[str]:
    return {name for problem in problems for name in problem.names}


def _without(items: Sequence[Item], problems: Iterable[Problem]) -> list[Item]:
    gone = _names_in(problems)
    return [item for item in items if item.name not in gone]


def _left(samples: Sequence[Sample], problems: Iterable[Problem]) -> list[Sample]:
    gone = _names_in(problems)
    return [sample for sample in samples if sample.id not in gone]


def _unopenable(listing: Listing) -> Iterator[Problem]:
    for item in listing.items:
        for name in filter(None, (item.name, item.mask)):
            path = os.path.join(listing.root, name)
            if name.encode(errors="replace").decode() != name:
                yield Problem(
                    "unreadable", f"The name {path!r} is not valid text. Rename the file.", (item.name,)
                )
            elif not os.path.isfile(path):
                yield Problem("unreadable", f"There is no file {path}.", (item.name,))
            elif not os.access(path, os.R_OK):
                yield Problem("unreadable", f"Cannot read {path}: permission denied.", (item.name,))


def _listed_twice(root: Path, items: Sequence[Item]) -> Iterator[Problem]:
    """With one label. `_conflicts` finds those with two."""
    for (name, _), count in Counter((item.name, item.label) for item in items).items():
        if count > 1:
            yield Problem("leak", f"{root / name} is listed {count} times, in rows that differ.", (name,))


def _conflicts(root: Path, items: Sequence[Item], found: Scan) -> Iterator[Problem]:
    sets: dict[int, set[int]] = {}
    for index, (first, rival) in enumerate(zip(found.same_bytes, found.rival, strict=True)):
        if index not in found.errors and items[index].label:
            sets.setdefault(first, set()).add(index)
            if rival >= 0 and items[rival].label:
                sets[first].add(rival)
    for members in sorted({tuple(sorted(members)) for members in sets.values()}):
        if len({items[at].label for at in members}) > 1:
            places = ", ".join(f"{root / items[at].name} ({items[at].label})" for at in members)
            yield Problem(
                "two labels", f"These are the same: {places}.", tuple(items[at].name for at in members)
            )


def _leaks(samples: Sequence[Sample], root: Path) -> Iterator[Problem]:
    """A group stays in the last of the parts that it is in, so that the test part is as it was given."""
    last: dict[str, Sample] = {}
    for sample in sorted(samples, key=lambda sample: PARTS.index(sample.supplied_part or "train")):
        last[sample.group] = sample
    for sample in samples:
        other = last[sample.group]
        if (part := sample.supplied_part or "train") != (other.supplied_part or "train"):
            text = f"{root / sample.id} is in {part}, but is a copy or in the group of {other.id}."
            yield Problem("leak", text, (sample.id,))


def _small_classes(samples: Sequence[Sample], least_groups: int) -> Iterator[Problem]:
    """A class needs a group to train on, and one for each part that is still to be drawn."""
    supplied = {sample.supplied_part for sample in samples} & {"val", "test"}
    by_label: dict[str, list[Sample]] = {}
    for sample in samples:
        by_label.setdefault(sample.label, []).append(sample)
    for label, own in by_label.items():
        groups = {sample.group for sample in own if sample.supplied_part not in supplied}
        if len(groups) < (needed := max(1, least_groups - len(supplied))):
            names = tuple(sample.id for sample in own)
            yield Problem(
                "class too small",
                f"'{label}' has {len(groups)} of the {needed} groups (performers, or pictures that "
                f"differ) that it needs{' in the training part' * bool(supplied)}: "
                f"{', '.join(names[:MOST_NAMED])}"
                f"{', …' * (len(names) > MOST_NAMED)}",
                names,
            )
