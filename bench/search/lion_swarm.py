"""Lion Swarm Optimization as an Optuna sampler. The updates are in `bench.search.pride`."""

import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler
from optuna.study import Study, StudyDirection
from optuna.trial import FrozenTrial, TrialState

from bench.errors import UserError
from bench.search.coordinates import coordinate_of, value_at
from bench.search.pride import LOW, SMALLEST_POPULATION, UP, Array, Pride


class LionSwarmSampler(BaseSampler):
    """Trial n is lion `n % population` of generation `n // population`. The first generation is random.

    `trials` is the whole budget, that generation included. A generation depends only on the seed and on
    the trials of earlier generations, so a replayed or reloaded study goes on exactly as it would have.
    A trial that failed, was pruned, scored no finite number or is still running counts as the worst.
    """

    def __init__(self, seed: int, trials: int, population: int) -> None:
        if seed < 0:
            raise UserError(f"Lion Swarm needs a seed of 0 or more, not {seed}.")
        if population < SMALLEST_POPULATION:
            raise UserError(
                f"A population of {population} cannot hold a king, a lioness and a cub. "
                f"Make it {SMALLEST_POPULATION} or more."
            )
        if trials <= population:
            raise UserError(
                f"With {trials} trials and a population of {population}, no lion would ever move. "
                "Give more trials than lions."
            )
        self.seed = seed
        self.population = population
        self.moves = math.ceil(trials / population) - 1
        self._latest: dict[tuple[str, int], list[dict[str, float]]] = {}

    # A lion has a coordinate for each name, read through whatever distribution a trial asks with. That
    # needs no search space in advance, and lets a parameter be conditional.
    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        return {}

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        return {}

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        generation, lion = divmod(trial.number, self.population)
        key = (study.study_name, generation)
        positions = self._latest.get(key) or self._replay(study, generation)
        self._latest = {key: positions}
        coordinate = positions[lion].get(param_name)
        if coordinate is None:
            coordinate = self._random_coordinate(trial.number, param_name)
        return value_at(coordinate, param_distribution)

    def _replay(self, study: Study, generation: int) -> list[dict[str, float]]:
        """Each lion's position in `generation`, over the parameters that earlier generations used."""
        sign = -1 if study.direction == StudyDirection.MAXIMIZE else 1
        earlier = [t for t in study.get_trials(deepcopy=False) if t.number < generation * self.population]
        names = sorted({name for trial in earlier for name in _searched(trial)})
        pride = Pride(self.population, len(names), self.moves, np.random.default_rng(self.seed))
        positions = np.array(
            [[self._random_coordinate(lion, name) for name in names] for lion in range(self.population)]
        )
        for past in range(generation):
            costs = np.full(self.population, np.inf)
            for trial in earlier:
                its_generation, lion = divmod(trial.number, self.population)
                if its_generation == past and trial.state == TrialState.COMPLETE and trial.value is not None:
                    costs[lion] = sign * trial.value
                    positions[lion] = _as_evaluated(positions[lion], names, trial)
            pride.remember(positions, costs)
            positions = pride.move()
        return [dict(zip(names, position, strict=True)) for position in positions.tolist()]

    def _random_coordinate(self, trial_number: int, name: str) -> float:
        # A stream for each name, so that the order of asking does not matter.
        return np.random.default_rng([self.seed, trial_number, zlib.crc32(name.encode())]).uniform(LOW, UP)


def _searched(trial: FrozenTrial) -> list[str]:
    """A constant gets no coordinate, as that would add to the distance in the king's update."""
    return [name for name, distribution in trial.distributions.items() if not distribution.single()]


def _as_evaluated(proposed: Array, names: Sequence[str], trial: FrozenTrial) -> Array:
    """The proposed position, unrounded, except where the trial ran with another value (an enqueued one)."""
    position = proposed.copy()
    for name in _searched(trial):
        axis, value, distribution = names.index(name), trial.params[name], trial.distributions[name]
        if value_at(position[axis], distribution) != value:
            position[axis] = coordinate_of(value, distribution)
    return position
