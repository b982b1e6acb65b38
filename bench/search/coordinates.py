"""A hyperparameter as one coordinate of the pride's box, whose place `bench.search.pride` explains.

A range is laid along the coordinate evenly, or evenly in its logarithm. Each discrete value owns the
stretch that rounds to it, the two end values included, so that a uniform position is a fair draw.
Categories lie side by side in their given order.
"""

import math
from dataclasses import dataclass
from typing import Any

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from bench.search.pride import LOW, UP


@dataclass(frozen=True)
class _Range:
    """Optuna's internal numbers for a distribution: the values themselves, or a category's index."""

    low: float
    high: float
    step: float | None
    log: bool

    @classmethod
    def of(cls, distribution: BaseDistribution) -> "_Range":
        if isinstance(distribution, CategoricalDistribution):
            return cls(0, len(distribution.choices) - 1, step=1, log=False)
        if isinstance(distribution, FloatDistribution | IntDistribution):
            return cls(distribution.low, distribution.high, distribution.step, distribution.log)
        raise TypeError(f"Lion Swarm cannot search a {type(distribution).__name__}.")

    def scaled(self, number: float) -> float:
        return math.log(number) if self.log else number

    def scaled_ends(self) -> tuple[float, float]:
        margin = (self.step or 0) / 2
        return self.scaled(self.low - margin), self.scaled(self.high + margin)

    def clipped(self, number: float) -> float:
        return min(max(number, self.low), self.high)


def value_at(coordinate: float, distribution: BaseDistribution) -> Any:
    numbers = _Range.of(distribution)
    start, end = numbers.scaled_ends()
    scaled = start + (end - start) * (coordinate - LOW) / (UP - LOW)
    number = math.exp(scaled) if numbers.log else scaled
    if numbers.step:
        number = numbers.low + numbers.step * round((number - numbers.low) / numbers.step)
    return distribution.to_external_repr(numbers.clipped(number))


def coordinate_of(value: Any, distribution: BaseDistribution) -> float:
    numbers = _Range.of(distribution)
    start, end = numbers.scaled_ends()
    scaled = numbers.scaled(numbers.clipped(distribution.to_internal_repr(value)))
    return LOW + (UP - LOW) * (scaled - start) / (end - start)
