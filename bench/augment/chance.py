"""Settings that describe a random draw."""

from typing import Annotated, Self, TypeVar

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from bench.augment.policy import Augmentation
from bench.augment.view import View

Share = Annotated[float, Field(ge=0, le=1)]
Level = Annotated[float, Field(ge=0, le=255)]
Bound = TypeVar("Bound", bound=float)


def _low_first(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] > bounds[1]:
        raise ValueError(f"A range is [low, high], but {bounds[0]} is above {bounds[1]}.")
    return bounds


Range = Annotated[tuple[Bound, Bound], AfterValidator(_low_first)]
"""The ends of a uniform draw."""


def either_way(limit: float, rng: np.random.Generator) -> float:
    return rng.uniform(-limit, limit)


class Option(Augmentation):
    probability: Share


class OneOf(Augmentation):
    """A family whose fields are all options. A view gets one of them at most."""

    @property
    def options(self) -> list[Option]:
        return list(vars(self).values())

    @model_validator(mode="after")
    def _check_total(self) -> Self:
        total = round(sum(option.probability for option in self.options), 9)
        if total > 1:
            raise ValueError(f"A view gets one of these at most, but the probabilities add up to {total}.")
        return self

    def apply(self, view: View, rng: np.random.Generator) -> View:
        draw = rng.random()
        for option in self.options:
            if draw < option.probability:
                return option.apply(view, rng)
            draw -= option.probability
        return view
