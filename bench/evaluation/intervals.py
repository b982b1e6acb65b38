"""95% intervals that take the performer, not the photo, as the unit of chance."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from bench.evaluation.predictions import Prediction
from bench.evaluation.tally import NO_VARIANCE, Tally, pooled, variance_of

TAIL = 0.025
RESAMPLES = 2000


def headline_interval(runs: Sequence[Sequence[Prediction]]) -> tuple[float, float]:
    """For the mean over `runs`, which are seeds that met the same samples."""
    return interval_of(Tally.of(runs))


def interval_of(tally: Tally) -> tuple[float, float]:
    """The Korn–Graubard construction: a Clopper–Pearson interval at the number of independent samples that
    would give the variance seen between groups and between seeds.

    Unlike a bootstrap, it keeps a width at a score of 100%.
    """
    groups, score = tally.groups, tally.score
    if groups < 2 or not tally.trials.sum(axis=1).all():
        return 0.0, 1.0

    def independent_samples(degrees_between_groups: int) -> float:
        components = [(variance_of(tally.residuals), degrees_between_groups), *tally.between_seeds]
        (variance, freedom), count = pooled(components), float(tally.trials.sum(axis=1).mean())
        if variance <= NO_VARIANCE:
            return count
        few_groups = (stdtrit(tally.samples - 1, TAIL) / stdtrit(freedom, TAIL)) ** 2
        return min(count, float(score * (1 - score) / variance * few_groups))

    # Only groups with the rarer outcome show how alike a group's samples are. With few or none of those,
    # the count falls toward one for each group.
    rarer = tally.trials - tally.hits if score > 0.5 else tally.hits
    telling = min(groups - 1, int(np.count_nonzero(rarer.sum(axis=0))))
    effective = (
        max(min(groups, independent_samples(groups - 1)), independent_samples(telling)) if telling else groups
    )
    right, wrong = score * effective, (1 - score) * effective
    low = betaincinv(right, wrong + 1, TAIL) if right else 0.0
    high = betaincinv(right + 1, wrong, 1 - TAIL) if wrong else 1.0
    return float(low), float(high)


def macro_f1_interval(
    labels: NDArray[np.int64], groups: NDArray[np.int64], runs: Sequence[NDArray[np.int64]]
) -> tuple[float, float]:
    """A Bayesian bootstrap over groups, and over seeds. No group's weight is zero, so no class drops out.

    Each array has a number for each sample, and `runs` are the seeds' answers.
    """
    rng, classes = np.random.default_rng(0), np.unique(labels)
    weights = rng.exponential(size=(RESAMPLES, groups.max() + 1))
    shape = weights.shape[1], np.max([labels, *runs]) + 1

    def counts(numbers: NDArray[np.int64], is_counted: NDArray[np.bool_] | None = None) -> NDArray[Any]:
        """(groups, classes)"""
        cells = np.ravel_multi_index((groups, numbers), shape)
        return np.bincount(cells, is_counted, np.prod(shape)).reshape(shape)[:, classes].astype(float)

    by_seed = [
        (weights @ (2 * counts(run, run == labels)) / (weights @ (counts(labels) + counts(run)))).mean(axis=1)
        for run in runs
    ]
    means = (rng.dirichlet(np.ones(len(runs)), RESAMPLES) * np.transpose(by_seed)).sum(axis=1)
    low, high = np.quantile(means, [TAIL, 1 - TAIL])
    return float(low), float(high)
