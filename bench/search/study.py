"""Ask a sampler for candidates until enough distinct ones have been scored."""

from collections.abc import Callable, Mapping
from typing import Any

import optuna
from optuna import distributions, samplers
from optuna.trial import TrialState

from bench.digest import value_digest
from bench.search.lion_swarm import LionSwarmSampler
from bench.search.settings import Dimension, SearchSettings

MOST_ASKS_A_TRIAL = 10
"""A small space runs out of new candidates."""


def explore(
    search: SearchSettings,
    space: Mapping[str, Dimension],
    seed: int,
    score: Callable[[dict[str, Any]], float | None],
) -> None:
    """Call `score` once for each distinct candidate. It returns the fitness, or `None` for a failure.

    The candidates depend only on the seed and the scores, so a search resumes by being played again.
    """
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=_sampler(search, seed))
    ranges = {name: _distribution(dimension) for name, dimension in space.items()}
    scores: dict[str, float | None] = {}
    for _ in range(MOST_ASKS_A_TRIAL * search.trials):
        trial = study.ask(ranges)
        # A king who holds the best place proposes it again, but for rounding.
        values = {name: _rounded(value, space[name]) for name, value in trial.params.items()}
        if (key := value_digest(values)) not in scores:
            scores[key] = score(values)
        # TPE ignores a failed trial, and would go back there. It ranks a pruned one last.
        study.tell(trial, scores[key], TrialState.PRUNED if scores[key] is None else TrialState.COMPLETE)
        if len(scores) == search.trials:
            return


def _rounded(value: Any, dimension: Dimension) -> Any:
    if dimension.low is None or dimension.high is None or not isinstance(value, float):
        return value
    return min(max(float(f"{value:.4g}"), dimension.low), dimension.high)


def _sampler(search: SearchSettings, seed: int) -> samplers.BaseSampler:
    match search.name:
        case "lion_swarm":
            return LionSwarmSampler(seed, search.trials, search.population)
        case "tpe":
            return samplers.TPESampler(n_startup_trials=search.population, seed=seed)
        case "random":
            return samplers.RandomSampler(seed)


def _distribution(dimension: Dimension) -> distributions.BaseDistribution:
    low, high = dimension.low, dimension.high
    if low is None or high is None:
        return distributions.CategoricalDistribution(dimension.extremes)
    if isinstance(low, int) and isinstance(high, int):
        return distributions.IntDistribution(low, high, log=dimension.log)
    return distributions.FloatDistribution(low, high, log=dimension.log)
