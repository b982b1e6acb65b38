"""Whether one method beats another on the same test samples, over groups and over seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from bench.evaluation.intervals import TAIL
from bench.evaluation.tally import Tally, pooled, variance_of

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Difference:
    estimate: float
    interval: tuple[float, float]
    p: float
    """Two-sided, and not yet corrected."""


def paired_difference(first: Tally, second: Tally, null: float = 0) -> Difference:
    """First less second, by a t-test against `null`. Groups are paired, and seeds add their variance."""
    estimate = first.score - second.score
    if first.groups < 2:
        return Difference(estimate, (-1, 1), 1)
    # As for one score, only groups in which the two differ say how much such groups vary.
    gaps = (first.hits / first.trials.clip(min=1)).mean(axis=0) - (
        second.hits / second.trials.clip(min=1)
    ).mean(axis=0)
    telling = int(np.count_nonzero(np.abs(gaps) > 1e-12))
    # No difference is known more finely than to one sample, even if none was seen.
    between_groups = max(variance_of(first.residuals - second.residuals), first.samples**-2.0)
    freedom = min(first.groups, max(telling, 4)) - 1
    variance, freedom_of_all = pooled(
        [(between_groups, freedom), *first.between_seeds, *second.between_seeds]
    )
    error = variance**0.5
    p = 2 * float(stdtr(freedom_of_all, -abs(estimate - null) / error))
    reach = -float(stdtrit(freedom_of_all, TAIL)) * error
    by_signs = 2.0 ** (1 - telling) if null == 0 else 0  # the least that so few groups can show
    return Difference(
        estimate, (max(-1, estimate - reach), min(1, estimate + reach)), min(1, max(p, by_signs))
    )


def corrected(p_values: Sequence[float]) -> list[float]:
    """For the number of comparisons, by Benjamini and Hochberg. SciPy's is slow to import."""
    order = np.argsort(p_values)[::-1]
    scaled = np.array(p_values, float)[order] * len(order) / np.arange(len(order), 0, -1)
    return [float(p) for p in np.minimum.accumulate(scaled)[np.argsort(order)]]
