"""Protocols: which samples a method learns from, is chosen on, and is scored on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.data.dataset import Part, Sample
from bench.digest import value_digest
from bench.errors import UserError
from bench.settings import Settings

PARTS: tuple[Part, ...] = get_args(Part)


class SplitSettings(Settings):
    seed: int = Field(ge=0)
    val_fraction: float = Field(ge=0.01, le=0.9)
    """Of the groups that are not tested on."""
    test_fraction: float = Field(ge=0.01, le=0.9)
    """Of all groups, where the data set supplies no test part."""


@dataclass(frozen=True)
class Fold:
    """One fit: indices into the samples, for each part."""

    parts: dict[Part, NDArray[np.int64]]
    number: int = 0
    subset: str = ""


class Splitter(Protocol):
    """The `_target_` of a protocol config."""

    def folds(self, samples: Sequence[Sample], split: SplitSettings) -> list[Fold]: ...


class Strict(Settings):
    """Each group stays on one side. Supplied validation and test parts are kept."""

    def folds(self, samples: Sequence[Sample], split: SplitSettings) -> list[Fold]:
        part_of = _supplied_parts(samples)
        drawn: dict[Part, float] = {"test": split.test_fraction, "val": split.val_fraction}
        for part, fraction in drawn.items():
            if part not in part_of.values():
                free = [group for group, supplied in part_of.items() if supplied == "train"]
                # A hash orders the groups alike under every version of NumPy.
                free.sort(key=lambda group: value_digest([split.seed, part, group]))
                count = min(max(1, round(fraction * len(free))), len(free) - 1)
                part_of.update(dict.fromkeys(free[:count], part))
        if set(part_of.values()) != set(PARTS):
            raise UserError(
                f"The data has {len(part_of)} groups (performers or videos), and protocol=strict needs "
                "at least one each for training, validation and testing."
            )
        sides = np.array([part_of[sample.group] for sample in samples])
        return [Fold({part: np.flatnonzero(sides == part) for part in PARTS})]


def _supplied_parts(samples: Sequence[Sample]) -> dict[str, Part]:
    part_of: dict[str, Part] = {}
    for sample in samples:
        part = sample.supplied_part or "train"
        if part_of.setdefault(sample.group, part) != part:
            raise UserError(
                f"The supplied split leaks: group '{sample.group}' is in both {part_of[sample.group]} and "
                f"{part} (see {sample.id}). Move all of its samples to one side."
            )
    return part_of
