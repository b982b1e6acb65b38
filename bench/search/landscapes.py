"""Lion Swarm beside random search and TPE on functions with a known minimum.

`python -m bench.search.landscapes` prints the table. Each function is 0 at an offset of 0.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.samplers import BaseSampler, RandomSampler, TPESampler

from bench.search.lion_swarm import LionSwarmSampler
from bench.search.pride import Array

Landscape = Callable[[Array], float]

DIMENSIONS = 5
HALF_WIDTH = 5.12
SEEDS = 30


def sphere(offset: Array) -> float:
    return float(np.sum(offset**2))


def rosenbrock(offset: Array) -> float:
    x = offset + 1
    return float(np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2))


def rastrigin(offset: Array) -> float:
    return float(np.sum(offset**2 + 10 * (1 - np.cos(2 * np.pi * offset))))


LANDSCAPES: dict[str, Landscape] = {"Sphere": sphere, "Rosenbrock": rosenbrock, "Rastrigin": rastrigin}


@dataclass(frozen=True)
class Budget:
    evaluations: int
    population: int
    with_tpe: bool


BUDGETS = (Budget(16, population=4, with_tpe=True), Budget(200, population=10, with_tpe=False))


def optimum(seed: int) -> Array:
    """A place off the box's centre and off its walls, so that a drift toward either earns nothing."""
    # A child stream shares no draws with a sampler that has the same seed.
    rng = np.random.default_rng(seed).spawn(1)[0]
    distances = HALF_WIDTH * rng.uniform(0.3, 0.8, DIMENSIONS)
    sides: Array = rng.choice([-1.0, 1.0], DIMENSIONS)
    return distances * sides


def lowest_found(landscape: Landscape, minimum_at: Array, sampler: BaseSampler, evaluations: int) -> float:
    space: dict[str, BaseDistribution] = {
        f"x{axis}": FloatDistribution(-HALF_WIDTH, HALF_WIDTH) for axis in range(DIMENSIONS)
    }
    study = optuna.create_study(sampler=sampler)
    for _ in range(evaluations):
        trial = study.ask(space)
        params = trial.params
        study.tell(trial, landscape(np.array([params[name] for name in space]) - minimum_at))
    return study.best_value


def table_lines(budgets: Sequence[Budget], seeds: int) -> Iterator[str]:
    yield (
        f"Lowest value found in {DIMENSIONS} dimensions, where the minimum is 0: "
        f"median (quartiles) of {seeds} seeds."
    )
    yield ""
    yield "| Function | Evaluations | Lions | Lion Swarm | Random | TPE | Lion Swarm beats random |"
    yield "|---|---:|---:|---:|---:|---:|---:|"
    for budget in budgets:
        for name, landscape in LANDSCAPES.items():
            cells = [name, str(budget.evaluations), str(budget.population)]
            yield f"| {' | '.join(cells + _comparison(landscape, budget, seeds))} |"


def _comparison(landscape: Landscape, budget: Budget, seeds: int) -> list[str]:
    def results(sampler: Callable[..., BaseSampler]) -> Array:
        return np.array(
            [
                lowest_found(landscape, optimum(seed), sampler(seed=seed), budget.evaluations)
                for seed in range(seeds)
            ]
        )

    swarm = results(partial(LionSwarmSampler, trials=budget.evaluations, population=budget.population))
    random = results(RandomSampler)
    tpe = _quartiles(results(TPESampler)) if budget.with_tpe else "not run"
    return [_quartiles(swarm), _quartiles(random), tpe, f"{np.mean(swarm < random):.0%}"]


def _quartiles(values: Array) -> str:
    first, median, third = (
        np.format_float_positional(value, precision=3, fractional=False, trim="-")
        for value in np.quantile(values, [0.25, 0.5, 0.75])
    )
    return f"{median} ({first}–{third})"


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    for line in table_lines(BUDGETS, SEEDS):
        print(line, flush=True)
