"""What a search is told. Nothing here imports Optuna."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, StrictInt, model_validator

from bench.errors import did_you_mean
from bench.search.pride import SMALLEST_POPULATION
from bench.settings import Settings

Choice = bool | int | float | str | None


class Dimension(Settings):
    """One thing to tune: from `low` to `high`, in whole numbers if both are, or else among `choices`."""

    key: str = Field(pattern=r"^(model|optimizer|augmentation)(\.\w+)+$")
    low: StrictInt | float | None = None
    high: StrictInt | float | None = None
    log: bool = False
    choices: tuple[Choice, ...] | None = Field(default=None, min_length=2)

    @model_validator(mode="after")
    def _is_a_range_or_a_list(self) -> Self:
        if self.choices is not None:
            if self.low is not None or self.high is not None:
                raise ValueError("Give choices, or low and high, but not both.")
        elif self.low is None or self.high is None or self.low >= self.high:
            raise ValueError("Give choices, or a low that is below a high.")
        elif self.log and self.low <= 0:
            raise ValueError("A log range needs a low above 0.")
        return self

    @property
    def extremes(self) -> tuple[Choice, ...]:
        return self.choices or (self.low, self.high)


class SearchSettings(Settings):
    name: Literal["lion_swarm", "tpe", "random"]
    trials: int = Field(ge=1, le=100_000)
    """Distinct candidates to train."""
    population: int = Field(ge=SMALLEST_POPULATION)
    """The lions; for TPE, the random candidates that it starts with."""
    fitness: Literal["accuracy", "precision", "recall", "f1"]
    """On validation data. For masks, `accuracy` means IoU."""
    by_budget: dict[str, dict[str, int]] = Field(default_factory=dict, exclude=True)
    """Where the config takes `trials` and `population` from."""

    @model_validator(mode="after")
    def _lions_get_to_move(self) -> Self:
        if self.name == "lion_swarm" and self.trials <= self.population:
            raise ValueError(f"No lion would ever move. Set search.trials above {self.population}.")
        return self


def set_values(tree: dict[str, Any], values: Mapping[str, Choice]) -> None:
    """Write each value at its dotted key, which must be there already."""
    for key, value in values.items():
        node: Any = tree
        for name in key.split("."):
            if not isinstance(node, dict) or name not in node:
                hint = did_you_mean(name, node) if isinstance(node, dict) else ""
                raise ValueError(f"model.space names {key}, which has no '{name}'. {hint}")
            parent, node = node, node[name]
        parent[name] = value
