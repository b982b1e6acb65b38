"""95% intervals that take the performer, not the photo, as the unit of chance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from bench.evaluation.predictions import UNKNOWN, Prediction

TAIL = 0.025
RESAMPLES = 2000


def headline_interval(runs: Sequence[Sequence[Prediction]]) -> tuple[float, float]:
    """For the mean over `runs`, which are seeds that met the same samples.

    This is the Korn–Graubard construction: a Clopper–Pearson interval at the number of independent samples
    that would give the variance seen between groups and between seeds. Unlike a bootstrap, it keeps a width
    at a score of 100%.
    """
    hits, trials = np.array([[_hits_and_trials(row) for row in run] for run in runs]).transpose(2, 0, 1)
    group_of = _units(runs[0])
    groups, samples = group_of.max() + 1, len(group_of)
    if groups < 2 or not trials.sum(axis=1).all():
        return 0.0, 1.0
    by_seed = hits.sum(axis=1) / trials.sum(axis=1)
    score = by_seed.mean()

    residuals = np.bincount(group_of, (hits - score * trials).mean(axis=0)) / trials.sum(axis=1).mean()
    between_groups = groups / (groups - 1) * np.square(residuals).sum()
    between_seeds = [(by_seed.var(ddof=1) / len(runs), len(runs) - 1)] if len(runs) > 1 else []

    def independent_samples(degrees_between_groups: int) -> float:
        components = [(between_groups, degrees_between_groups), *between_seeds]
        variance, count = sum(part for part, _ in components), float(trials.sum(axis=1).mean())
        if variance <= 1e-20:
            return count
        freedom = variance**2 / sum(part**2 / degrees for part, degrees in components)  # Welch–Satterthwaite
        few_groups = (stdtrit(samples - 1, TAIL) / stdtrit(freedom, TAIL)) ** 2
        return min(count, float(score * (1 - score) / variance * few_groups))

    # Only groups with the rarer outcome show how alike a group's samples are. With few or none of those,
    # the count falls toward one for each group.
    rarer = trials - hits if score > 0.5 else hits
    telling = min(groups - 1, int(np.count_nonzero(np.bincount(group_of, rarer.sum(axis=0)))))
    effective = (
        max(min(groups, independent_samples(groups - 1)), independent_samples(telling)) if telling else groups
    )
    right, wrong = score * effective, (1 - score) * effective
    low = betaincinv(right, wrong + 1, TAIL) if right else 0.0
    high = betaincinv(right + 1, wrong, 1 - TAIL) if wrong else 1.0
    return float(low), float(high)


def macro_f1_interval(runs: Sequence[Sequence[Prediction]]) -> tuple[float, float]:
    """A Bayesian bootstrap over groups, and over seeds. No group's weight is zero, so no class drops out."""
    classes = np.unique([row.label for row in runs[0]])
    group_of = _units(runs[0])
    rng = np.random.default_rng(0)
    weights = rng.exponential(size=(RESAMPLES, group_of.max() + 1))

    def weighted(is_counted: NDArray[np.bool_]) -> NDArray[np.float64]:
        """(samples, classes) → (resamples, classes)."""
        counts = np.zeros((weights.shape[1], len(classes)))
        np.add.at(counts, group_of, is_counted)
        return weights @ counts

    by_seed = []
    for run in runs:
        true, predicted = np.array([(row.label, row.prediction) for row in run]).T[..., None] == classes
        by_seed.append((2 * weighted(true & predicted) / (weighted(true) + weighted(predicted))).mean(axis=1))
    means = (rng.dirichlet(np.ones(len(runs)), RESAMPLES) * np.transpose(by_seed)).sum(axis=1)
    low, high = np.quantile(means, [TAIL, 1 - TAIL])
    return float(low), float(high)


def _units(rows: Sequence[Prediction]) -> NDArray[np.int64]:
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
