"""Protocols for telling people apart. A sample's label is its person, and its subset is its action.

All of them enrol the earlier half of each person's repetitions of each action, and test on the later half.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.data.dataset import Part, Sample
from bench.data.files import in_counting_order
from bench.data.protocols import PARTS, Fold, SplitSettings, shuffled, supplied_parts
from bench.errors import UserError
from bench.settings import Settings

Chosen = NDArray[np.bool_]


class Enrolment(Settings):
    fits: Literal["pooled", "per_action", "unseen_action", "unseen_person"]
    """One model for all actions, or one for each action, action left out, or person left out."""
    validates: bool
    """Whether `split.val_fraction` of each person's enrolled recordings is kept back to choose on."""
    enrolled: int | None = Field(ge=1)
    """Train on at most this many recordings of each person."""
    shuffled_labels: bool
    """A control: deal the names at random over the enrolled recordings."""

    def folds(self, samples: Sequence[Sample], split: SplitSettings) -> list[Fold]:
        people, actions = np.array([(sample.label, sample.subset) for sample in samples]).T
        shuffle_seed, folds = split.seed if self.shuffled_labels else None, list[Fold]()
        for number, sides in enumerate(_halves(samples, split.folds)):
            for subset, stranger, known, tested in self._fits(people, actions):
                chosen = {part: (sides == part) & (tested if part == "test" else known) for part in PARTS}
                if chosen["test"].any():
                    _check_enrolled(people, chosen, subset, stranger)
                    parts = self._thinned(samples, chosen, split)
                    order = number if self.fits == "per_action" else len(folds)
                    folds.append(Fold(parts, order, subset, stranger=stranger, shuffle_seed=shuffle_seed))
        if not folds:
            raise UserError("There is nothing to test on: each person needs two recordings of an action.")
        return folds

    def _fits(
        self, people: NDArray[np.str_], actions: NDArray[np.str_]
    ) -> Iterator[tuple[str, str, Chosen, Chosen]]:
        """For each fit: its action, its stranger, the samples that it may learn from, and those to test."""
        everything = np.ones(len(people), bool)
        if self.fits == "pooled":
            yield "", "", everything, everything
        elif self.fits == "unseen_person":
            if len(set(people)) < 3 or not self.validates:
                raise UserError(
                    "To reject strangers takes three people, and validation data for the threshold."
                )
            yield from (("", person, people != person, everything) for person in np.unique(people).tolist())
        else:
            for action in np.unique(actions).tolist():
                own = actions == action
                yield action, "", own if self.fits == "per_action" else ~own, own

    def _thinned(
        self, samples: Sequence[Sample], chosen: dict[Part, Chosen], split: SplitSettings
    ) -> dict[Part, NDArray[np.int64]]:
        parts = {part: np.flatnonzero(mask).tolist() for part, mask in chosen.items()}
        by_person: dict[str, dict[str, list[int]]] = {}
        for index in parts["train"]:
            by_person.setdefault(samples[index].label, {}).setdefault(samples[index].group, []).append(index)
        draws_validation, parts["train"] = self.validates and not parts["val"], []
        for groups in by_person.values():
            order = shuffled(groups, split.seed, "val")
            kept_back = min(len(order) - 1, max(1, round(split.val_fraction * len(order)))) * draws_validation
            parts["val"] += [index for group in order[:kept_back] for index in groups[group]]
            parts["train"] += [
                index for group in order[kept_back:][: self.enrolled] for index in groups[group]
            ]
        return {part: np.array(sorted(indices), np.int64) for part, indices in parts.items()}


def _halves(samples: Sequence[Sample], folds: int) -> Iterator[NDArray[np.str_]]:
    """Each sample's side, for each fold. With several folds, the repetitions take turns to be tested."""
    if folds == 1 and any(sample.supplied_part == "test" for sample in samples):
        side_of = supplied_parts(samples)
        yield np.array([side_of[sample.group] for sample in samples])
        return
    cells: dict[tuple[str, str], dict[str, None]] = {}
    for sample in sorted(samples, key=lambda sample: in_counting_order(sample.id)):
        cells.setdefault((sample.label, sample.subset), {})[sample.group] = None
    for number in range(folds):
        is_tested: dict[str, bool] = {}
        for groups in cells.values():
            for turn, group in enumerate(groups):
                is_tested.setdefault(group, 2 * turn >= len(groups) if folds == 1 else turn % folds == number)
        yield np.array(["test" if is_tested[sample.group] else "train" for sample in samples])


def _check_enrolled(people: NDArray[np.str_], chosen: dict[Part, Chosen], action: str, stranger: str) -> None:
    enrolled, where = set(people[chosen["train"]]), f" in the fit for '{action}'" if action else ""
    if missing := sorted(set(people[chosen["test"]]) - enrolled - {stranger}):
        raise UserError(f"{missing[0]} is to be tested{where}, but has no recording left to be enrolled by.")
    if len(enrolled) < 2:
        raise UserError(f"Only {enrolled.pop()} is enrolled{where}. It takes two people to tell apart.")
