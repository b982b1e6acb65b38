"""Protocols: which samples a method learns from, is chosen on, and is scored on."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.data.dataset import Part, Sample
from bench.errors import UserError
from bench.settings import Settings

PARTS: tuple[Part, ...] = get_args(Part)
MIXED = ""
"""The stratum of the groups that hold several classes."""


class SplitSettings(Settings):
    seed: int = Field(ge=0)
    val_fraction: float = Field(ge=0.01, le=0.9)
    """Of the groups that are not tested on."""
    test_fraction: float = Field(ge=0.01, le=0.9)
    """Of all groups, where the data set supplies no test part."""
    folds: int = Field(default=1, ge=1, le=100)
    """With more than one, each group is tested in exactly one fold."""


@dataclass(frozen=True)
class Fold:
    """One fit: indices into the samples, for each part."""

    parts: dict[Part, NDArray[np.int64]]
    number: int = 0
    subset: str = ""
    views: dict[Part, NDArray[np.int64]] | None = None
    """Beside each index, which augmented copy of that sample is meant."""
    stranger: str = ""
    """A class that is tested and never trained on. The right answer for it is to reject it."""
    shuffle_seed: int | None = None
    """For a control, in which the method is given its labels in a random order."""


class Splitter(Protocol):
    """The `_target_` of a protocol config."""

    def folds(self, samples: Sequence[Sample], split: SplitSettings) -> list[Fold]: ...


class Strict(Settings):
    """Each group stays on one side. A single fold keeps the supplied validation and test parts."""

    def folds(self, samples: Sequence[Sample], split: SplitSettings) -> list[Fold]:
        usable = [sample for sample in samples if not sample.in_gap]
        strata = _strata(usable)
        starts = [supplied_parts(usable)] if split.folds == 1 else _k_folds(strata, split)
        drawn: dict[Part, float] = {"test": split.test_fraction, "val": split.val_fraction}
        folds = []
        for number, part_of in enumerate(starts):
            for part, fraction in drawn.items():
                if part not in part_of.values():
                    free = {group: strata[group] for group, side in part_of.items() if side == "train"}
                    part_of.update(dict.fromkeys(_draw(free, fraction, split.seed, part), part))
            if set(part_of.values()) != set(PARTS):
                raise UserError(
                    f"The data has {len(part_of)} groups (performers, videos or sets of near-duplicates). "
                    "That is too few to train on every class, and keep one each for validation and testing."
                )
            sides = np.array(["" if sample.in_gap else part_of[sample.group] for sample in samples])
            folds.append(Fold({part: np.flatnonzero(sides == part) for part in PARTS}, number))
        return folds


class Shuffled(Settings):
    """As the papers split: sample by sample, so that performers and copies fall on both sides."""

    test: Literal["shuffled", "unseen_groups"] = "shuffled"
    augment_to: int | None = Field(default=None, ge=1, le=10_000_000)
    """Copy the samples outside the test part up to this many, before they are split."""

    def folds(self, samples: Sequence[Sample], split: SplitSettings) -> list[Fold]:
        if self.test == "shuffled":
            samples = [Sample(sample.id, sample.label, group=sample.id) for sample in samples]
        folds = Strict().folds(samples, split)
        if self.test == "shuffled" and self.augment_to is None:
            return folds
        return [self._copied_then_split(fold, split) for fold in folds]

    def _copied_then_split(self, fold: Fold, split: SplitSettings) -> Fold:
        pool = np.union1d(fold.parts["train"], fold.parts["val"])
        count = max(len(pool), self.augment_to or 0)
        order = np.array([int(name) for name in shuffled(map(str, range(count)), split.seed, "val")])
        val, train = np.split(order, [min(max(1, round(split.val_fraction * count)), count - 1)])
        parts, views = dict(fold.parts), {part: np.zeros_like(at) for part, at in fold.parts.items()}
        for part, copies in zip(PARTS, (np.sort(train), np.sort(val)), strict=False):
            parts[part], views[part] = pool[copies % len(pool)], copies // len(pool)
        return replace(fold, parts=parts, views=views if count > len(pool) else None)


class TestOnly(Settings):
    """Every sample is tested."""

    def folds(self, samples: Sequence[Sample], split: SplitSettings) -> list[Fold]:
        return [Fold({part: np.arange(len(samples) if part == "test" else 0) for part in PARTS})]


def supplied_parts(samples: Sequence[Sample]) -> dict[str, Part]:
    part_of: dict[str, Part] = {}
    for sample in samples:
        part = sample.supplied_part or "train"
        if part_of.setdefault(sample.group, part) != part:
            raise UserError(
                f"The supplied split leaks: group '{sample.group}' is in both {part_of[sample.group]} and "
                f"{part} (see {sample.id}). Move all of its samples to one side."
            )
    return part_of


def _strata(samples: Sequence[Sample]) -> dict[str, str]:
    """The class of each group that holds only one, unless such groups are the exception."""
    strata: dict[str, str] = {}
    for sample in samples:
        if strata.setdefault(sample.group, sample.label) != sample.label:
            strata[sample.group] = MIXED
    by_performer = 2 * list(strata.values()).count(MIXED) >= len(strata)
    return dict.fromkeys(strata, MIXED) if by_performer else strata


def _k_folds(strata: dict[str, str], split: SplitSettings) -> list[dict[str, Part]]:
    if len(strata) < split.folds:
        raise UserError(f"split.folds={split.folds}, but the data has only {len(strata)} groups.")
    dealt = sorted(shuffled(strata, split.seed, "test"), key=strata.__getitem__)
    return [
        {group: "test" if turn % split.folds == number else "train" for turn, group in enumerate(dealt)}
        for number in range(split.folds)
    ]


def _draw(strata: dict[str, str], fraction: float, seed: int, part: Part) -> list[str]:
    """A share of the groups, the same share of each stratum, and never the last one of a stratum."""
    members: dict[str, list[str]] = {}
    for group in shuffled(strata, seed, part):
        members.setdefault(strata[group], []).append(group)
    place = {
        group: (rank + 0.5) / len(groups)
        for groups in members.values()
        for rank, group in enumerate(groups[:-1])
    }
    return sorted(place, key=place.__getitem__)[: max(1, round(fraction * len(strata)))]


def shuffled(names: Iterable[str], seed: int, part: Part) -> list[str]:
    """A hash orders names alike under every version of NumPy."""
    return sorted(names, key=lambda name: hashlib.sha256(f'[{seed}, "{part}", "{name}"]'.encode()).digest())
