"""A score as counts for each seed and group, and the two sources of its uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bench.evaluation.predictions import UNKNOWN, Prediction

Counts = NDArray[np.float64]
Variance = tuple[float, float]
"""With its degrees of freedom."""

NO_VARIANCE = 1e-20


@dataclass(frozen=True)
class Tally:
    """Right answers of all samples, or the intersection of the union of masks."""

    hits: Counts
    """(seeds, groups), as is the next."""
    trials: Counts
    samples: int

    @classmethod
    def of(cls, runs: Sequence[Sequence[Prediction]]) -> "Tally":
        units = units_of(runs[0])
        return cls.joined(
            [cls.by_unit(units, *np.transpose([_hits_and_trials(row) for row in run])) for run in runs]
        )

    @classmethod
    def by_unit(cls, units: NDArray[np.int64], hits: Counts, trials: Counts) -> "Tally":
        """Of one run, from a value for each sample."""
        sums = np.array([np.bincount(units, hits), np.bincount(units, trials)], float)
        return cls(sums[:1], sums[1:], len(units))

    @classmethod
    def joined(cls, seeds: Sequence["Tally"]) -> "Tally":
        hits, trials = np.vstack([seed.hits for seed in seeds]), np.vstack([seed.trials for seed in seeds])
        return cls(hits, trials, seeds[0].samples)

    def averaged(self) -> "Tally":
        """Its seeds as one."""
        return Tally(self.hits.mean(axis=0)[None], self.trials.mean(axis=0)[None], self.samples)

    @property
    def groups(self) -> int:
        return int(self.hits.shape[1])

    @cached_property
    def by_seed(self) -> Counts:
        return np.asarray(self.hits.sum(axis=1) / self.trials.sum(axis=1).clip(min=1))

    @property
    def score(self) -> float:
        return float(self.by_seed.mean())

    @cached_property
    def residuals(self) -> Counts:
        """How far each group pulls the score."""
        pulls = (self.hits - self.score * self.trials).mean(axis=0)
        return np.asarray(pulls / max(1, self.trials.sum(axis=1).mean()))

    @property
    def between_seeds(self) -> list[Variance]:
        """Of the mean. One seed gives none."""
        seeds = len(self.by_seed)
        return [(float(self.by_seed.var(ddof=1)) / seeds, seeds - 1)] if seeds > 1 else []


def variance_of(residuals: Counts) -> float:
    """Between groups."""
    return len(residuals) / (len(residuals) - 1) * float(np.square(residuals).sum())


def pooled(components: Sequence[Variance]) -> Variance:
    """Their sum, by Welch and Satterthwaite."""
    variance = sum(part for part, _ in components)
    if variance <= NO_VARIANCE:
        return 0, components[0][1]
    return variance, variance**2 / sum(part**2 / degrees for part, degrees in components)


def units_of(rows: Sequence[Prediction]) -> NDArray[np.int64]:
    """Each row's group, as a number. One person's repetitions of one action are alike, and count as one."""
    cell_of: dict[str, str] = {}
    for row in rows:
        cell = repr((row.subset, row.label))
        if not row.subset or (row.label != UNKNOWN and cell_of.setdefault(row.group, cell) != cell):
            return np.unique([row.group for row in rows], return_inverse=True)[1]
    return np.unique([cell_of.get(row.group, row.group) for row in rows], return_inverse=True)[1]


def _hits_and_trials(row: Prediction) -> tuple[float, float]:
    if row.is_mask:
        return row.scores["tp"], row.scores["tp"] + row.scores["fp"] + row.scores["fn"]
    return float(row.label == row.prediction), 1.0
