"""Each update against worked values, then the sampler as Optuna drives it."""

import math
from collections import Counter

import numpy as np
import optuna
import pytest
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import TrialState

from bench.errors import UserError
from bench.search import landscapes, pride
from bench.search.coordinates import coordinate_of, value_at
from bench.search.lion_swarm import LionSwarmSampler
from bench.search.pride import LOW, UP, Pride, Roles, deal_roles

P = np.array([1.2, 1.6])
G = np.array([1.5, 1.2])  # 0.5 from P
OTHER = np.array([1.8, 1.0])
GAMMA = np.array([1.0, -0.5])
POSITIONS = np.array([P, G, OTHER, [1.4, 1.4]])
SPACE = {
    "rate": FloatDistribution(1e-5, 1e-1, log=True),
    "decay": FloatDistribution(-1, 1),
    "dropout": FloatDistribution(0.1, 0.7, step=0.2),
    "depth": IntDistribution(1, 4),
    "width": IntDistribution(8, 512, log=True),
    "kernel": IntDistribution(3, 9, step=2),
    "norm": CategoricalDistribution([None, "batch", "layer"]),
}


class FixedDraws:
    """Every gamma is GAMMA, every q is the given one, and every choice is the last."""

    def __init__(self, q):
        self.q = q

    def standard_normal(self, shape):
        return GAMMA

    def random(self):
        return self.q

    def integers(self, count):
        return count - 1


def pride_after(costs, rng=None, positions=POSITIONS, moves=2):
    lions = Pride(*positions.shape, moves, rng or np.random.default_rng(0))
    lions.remember(positions, np.array(costs, dtype=float))
    return lions


def loss(params):
    return (math.log10(params["rate"]) + 4) ** 2 + (params["decay"] - 0.5) ** 2 + params["depth"] / 4


def new_study(seed=0, trials=16, population=4, **arguments):
    return optuna.create_study(sampler=LionSwarmSampler(seed, trials, population), **arguments)


def search(study, trials=16, score=loss, space=SPACE):
    for _ in range(trials):
        trial = study.ask(space)
        study.tell(trial, score(trial.params))
    return [trial.params for trial in study.trials]


def test_king_update():
    assert pride.king_update(P, G, GAMMA) == pytest.approx([1.5 * 1.5, 1.2 * 0.75])


def test_lioness_update():
    assert pride.lioness_update(P, OTHER, 0.1, GAMMA) == pytest.approx([1.5 * 1.1, 1.3 * 0.95])


def test_cub_update():
    assert pride.cub_update(P, G, 0.2, GAMMA) == pytest.approx([1.35 * 1.2, 1.4 * 0.9])


@pytest.mark.parametrize(("q", "z"), [(1 / 3, G), (0.34, OTHER), (0.66, OTHER), (2 / 3, [1.5, 1.8])])
def test_cub_target(q, z):
    assert pride.cub_target(q, G, OTHER) == pytest.approx(z)


@pytest.mark.parametrize(
    ("t", "alpha_f", "alpha_c"), [(0, 0.1, 0.1), (5, 0.097113, 0.05), (8, 0.003991, 0.02)]
)
def test_disturbances_fade(t, alpha_f, alpha_c):
    assert pride.lioness_disturbance(t, 10) == pytest.approx(alpha_f, abs=1e-6)
    assert pride.cub_disturbance(t, 10) == pytest.approx(alpha_c)


@pytest.mark.parametrize(("population", "lionesses"), [(3, 1), (4, 1), (6, 1), (15, 2), (30, 5)])
def test_the_best_are_adults(population, lionesses):
    roles = deal_roles(-np.arange(population, dtype=float))
    assert roles == Roles(population - 1, tuple(population - 2 - rank for rank in range(lionesses)))


def test_each_lion_moves_by_its_role():
    lions = pride_after([3, 1, 2, 4], FixedDraws(q=0.5))
    # The king stays, the lone lioness hunts with him, and both cubs follow her.
    middles = np.array([[1.5, 1.3], G, [1.65, 1.1], [1.6, 1.2]])
    first = [1.1, 0.95]
    assert lions.move() == pytest.approx(middles * [first, [1, 1], first, first])

    alpha_f = 0.1 * math.exp(-30 / 1024)
    halfway = middles * [[1.05, 0.975], [1, 1], 1 + alpha_f * GAMMA, [1.05, 0.975]]
    assert lions.move() == pytest.approx(halfway)
    assert lions.move() == pytest.approx(halfway), "a move past the budget is like the last one"


def test_the_king_searches_around_a_best_that_another_found():
    lions = pride_after([1, 2, 3, 4], FixedDraws(q=0))
    lions.move()
    lions.remember(POSITIONS, np.array([5.0, 0, 5, 5]))
    assert lions.move()[0] == pytest.approx([UP, LOW])  # 2.25 and 0.9, clipped


def test_a_lioness_hunts_with_another_if_there_is_one():
    positions = np.array([G, P, OTHER, *[G] * 12])
    moved = pride_after(range(15), FixedDraws(q=0), positions).move()
    assert moved[1:3] == pytest.approx(np.array([[1.65, 1.235]] * 2))


def test_roles_are_dealt_again_every_ten_moves():
    lions = pride_after([1, 2, 3, 4], moves=20)
    kings = []
    for _ in range(11):
        lions.remember(lions.move(), np.array([9.0, 9, 9, 0]))
        kings.append(lions.roles.king)
    assert kings == [0] * 10 + [3]


def test_only_a_finite_improvement_replaces_a_best():
    lions = pride_after([3, 1, 2, 4])
    lions.remember(np.full((4, 2), 1.9), np.array([1, np.nan, -np.inf, 4]))
    assert lions.p.tolist() == [[1.9, 1.9], *POSITIONS[1:].tolist()]
    assert lions.g.tolist() == G.tolist()


def test_a_pride_that_failed_scatters_and_crowns_the_first_to_score():
    lions = pride_after([np.inf] * 4)
    scattered = lions.move()
    assert not np.isin(scattered, POSITIONS).any()
    lions.remember(scattered, np.array([np.inf, np.inf, 1, 2]))
    assert lions.move()[2].tolist() == scattered[2].tolist()
    assert lions.roles == Roles(2, (3,))


def test_no_cub_follows_a_lioness_without_a_best():
    lions = pride_after([1, np.inf, np.inf, np.inf])
    for _ in range(9):
        moved = lions.move()
        assert np.isfinite(moved).all()
        lions.remember(moved, np.array([1, np.inf, 2, 3]))


@pytest.mark.parametrize(
    ("name", "low", "middle", "high"),
    [("rate", 1e-5, 1e-3, 1e-1), ("decay", -1, 0, 1), ("width", 8, 62, 512)],  # 62 = √(7.5 × 512.5)
)
def test_a_range_spans_the_box(name, low, middle, high):
    values = [value_at(coordinate, SPACE[name]) for coordinate in (LOW, (LOW + UP) / 2, UP)]
    assert values == pytest.approx([low, middle, high])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("dropout", [0.1, 0.3, 0.5, 0.7]),
        ("depth", [1, 2, 3, 4]),
        ("kernel", [3, 5, 7, 9]),
        ("norm", [None, "batch", "layer"]),
    ],
)
def test_discrete_values_have_equal_shares(name, values):
    counts = Counter(value_at(x, SPACE[name]) for x in np.linspace(LOW, UP, 120))
    assert list(counts) == pytest.approx(values)
    assert set(counts.values()) == {120 // len(values)}


@pytest.mark.parametrize("distribution", SPACE.values(), ids=SPACE)
def test_a_value_has_a_coordinate_that_leads_back_to_it(distribution):
    for value in (value_at(x, distribution) for x in np.linspace(LOW, UP, 9)):
        assert value_at(coordinate_of(value, distribution), distribution) == pytest.approx(value)


def test_candidates_stay_in_range_when_the_best_lies_on_a_wall():
    candidates = search(new_study(trials=60), 60, score=lambda params: -params["rate"] - params["width"])
    for name in SPACE.keys() - {"norm"}:
        assert all(SPACE[name].low <= params[name] <= SPACE[name].high for params in candidates)
    assert {type(params[name]) for params in candidates for name in ("depth", "width", "kernel")} == {int}
    assert max(params["width"] for params in candidates) == 512


@pytest.mark.parametrize(("trials", "population", "moves"), [(16, 4, 3), (14, 4, 3), (12, 6, 1), (4, 3, 1)])
def test_the_budget_sets_the_number_of_moves(trials, population, moves):
    assert LionSwarmSampler(0, trials, population).moves == moves


@pytest.mark.parametrize(
    ("arguments", "message"), [((-1, 16, 4), "seed"), ((0, 16, 2), "3 or more"), ((0, 4, 4), "more trials")]
)
def test_impossible_settings_are_refused(arguments, message):
    with pytest.raises(UserError, match=message):
        LionSwarmSampler(*arguments)


def test_a_replay_against_stored_scores_proposes_the_same():
    first = new_study(seed=0)
    candidates = search(first)
    scores = (trial.value for trial in first.trials)
    assert search(new_study(seed=0), score=lambda _: next(scores)) == candidates
    assert not any(params in candidates for params in search(new_study(seed=1)))


def test_a_new_sampler_continues_a_study():
    study = new_study()
    search(study, 10)
    study.sampler = LionSwarmSampler(0, 16, 4)
    assert search(study, 6) == search(new_study())


def test_the_order_of_parameters_and_constants_change_nothing():
    candidates = search(new_study(), space={"fixed": IntDistribution(2, 2), **dict(reversed(SPACE.items()))})
    assert candidates == [{**params, "fixed": 2} for params in search(new_study())]


def test_direction():
    minimised = search(new_study())
    assert search(new_study(direction="maximize"), score=lambda params: -loss(params)) == minimised
    assert search(new_study(direction="maximize"))[4:] != minimised[4:]


@pytest.mark.filterwarnings("ignore:The value nan")
@pytest.mark.parametrize("direction", ["minimize", "maximize"])
@pytest.mark.parametrize("outcome", [TrialState.PRUNED, TrialState.RUNNING, math.nan, math.inf, -math.inf])
def test_every_kind_of_failure_is_alike_and_never_the_best(direction, outcome):
    def candidates(outcome):
        study = new_study(direction=direction)
        trial = study.ask(SPACE)
        trial.report(-1e9 if direction == "minimize" else 1e9, step=0)  # a pruned trial keeps this value
        if isinstance(outcome, float):
            study.tell(trial, outcome)
        elif outcome.is_finished():
            study.tell(trial, state=outcome)
        return search(study, 15)

    failed, *later = candidates(outcome)
    assert [failed, *later] == candidates(TrialState.FAIL)
    assert failed not in later  # the king would return to it


def test_an_enqueued_trial_is_credited_where_it_ran():
    study = new_study()
    study.enqueue_trial({"rate": 1e-4, "decay": 0.5, "depth": 1})
    candidates = search(study, 5)
    assert candidates[4] == pytest.approx(candidates[0])


def test_define_by_run_proposes_the_same_as_ask():
    def objective(trial):
        trial.suggest_float("rate", 1e-5, 1e-1, log=True)
        trial.suggest_float("decay", -1, 1)
        trial.suggest_int("depth", 1, 4)
        return loss(trial.params)

    study = new_study()
    study.optimize(objective, n_trials=16)
    space = {name: SPACE[name] for name in ("rate", "decay", "depth")}
    assert [trial.params for trial in study.trials] == search(new_study(), space=space)


def test_a_conditional_parameter_that_appears_late_is_searched():
    def objective(trial):
        if trial.number < 7:
            raise optuna.TrialPruned
        if trial.suggest_categorical("optimizer", ["sgd", "adam"]) == "adam":
            return 1
        return abs(trial.suggest_float("momentum", 0, 1) - 0.8)

    study = new_study(trials=100, population=5)
    study.optimize(objective, n_trials=100)
    late = [trial.value for trial in study.trials[-10:]]
    assert np.median(late) < 0.1


@pytest.mark.parametrize(("name", "nearby"), [("Sphere", 1.25), ("Rosenbrock", 6.5), ("Rastrigin", 21.25)])
def test_landscapes(name, nearby):
    landscape = landscapes.LANDSCAPES[name]
    assert landscape(np.zeros(5)) == 0
    assert all(landscape(offset) > 0 for offset in np.random.default_rng(0).normal(0, 0.1, (50, 5)))
    assert landscape(np.array([-0.5, -1.0])) == pytest.approx(nearby)


def test_each_seed_has_its_own_optimum_off_the_centre_and_the_walls():
    optima = np.array([landscapes.optimum(seed) for seed in range(20)]) / landscapes.HALF_WIDTH
    assert len(np.unique(optima)) == optima.size
    assert ((abs(optima) >= 0.3) & (abs(optima) <= 0.8)).all()


def test_the_table():
    budgets = [landscapes.Budget(6, 3, with_tpe=True), landscapes.Budget(8, 4, with_tpe=False)]
    lines = list(landscapes.table_lines(budgets, seeds=1))
    rows = [line.strip("| ").split(" | ") for line in lines[4:]]
    assert [row[:2] for row in rows] == [[name, size] for size in "68" for name in landscapes.LANDSCAPES]
    assert [row[5] == "not run" for row in rows] == [False] * 3 + [True] * 3
    for *_, swarm, random, _, wins in rows:
        assert wins == ("100%" if float(swarm.split()[0]) < float(random.split()[0]) else "0%")
