"""Searches: what is trained, what is kept, and what survives a stop or a bad candidate."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import TINY, run_folders

from bench.experiment import fitting
from bench.experiment.compose import Composer
from bench.experiment.record import read_record
from bench.methods.stored import read_blueprint
from bench.search.settings import Dimension, SearchSettings
from bench.search.study import explore

SAMPLERS = ["lion_swarm", "tpe", "random"]
SPACE = {
    "rate": Dimension(key="optimizer.lr", low=1e-4, high=1.0, log=True),
    "depth": Dimension(key="model.depth", low=1, high=6),
    "kind": Dimension(key="model.kind", choices=("a", "b")),
}
NETWORK_SEARCH = [*TINY, "model=lso_softmax", "search.trials=6", "model.budgets.smoke.images_seen=200"]


def candidates(name, space=SPACE, seed=0, trials=12):
    asked = []

    def score(values):
        asked.append(values)
        return None if values["depth"] == 6 else -abs(values["depth"] - 3)

    explore(SearchSettings(name=name, trials=trials, population=4, fitness="f1"), space, seed, score)
    return asked


def trials(folder):
    return [(trial.values, trial.score) for trial in read_record(folder).fits[0].search.trials]


@pytest.mark.parametrize("name", SAMPLERS)
def test_every_sampler_trains_the_same_number_of_distinct_candidates(name):
    asked = candidates(name)
    assert len({str(values) for values in asked}) == len(asked) == 12
    assert all(1e-4 <= values["rate"] <= 1 and values["depth"] in range(1, 7) for values in asked)
    assert asked == candidates(name) != candidates(name, seed=1)


@pytest.mark.parametrize("name", SAMPLERS)
def test_a_small_space_ends_the_search_early(name):
    depths = [values["depth"] for values in candidates(name, {"depth": SPACE["depth"]})]
    assert 1 < len(depths) == len(set(depths)) <= 6


def test_a_value_on_the_command_line_is_not_searched():
    assert "lr" in Composer().config(["model=lso_dcnn"]).space
    config = Composer().config(["model=lso_dcnn", "optimizer.lr=0.5"])
    assert "lr" not in config.space
    assert config.candidate({"stages": 1}).optimizer.lr == 0.5


@pytest.mark.figures
def test_the_best_candidate_on_validation_data_is_the_one_kept(bench):
    assert bench(*TINY, "model=logistic_regression", "search=tpe", "search.fitness=precision").status == 0
    [folder] = Path("outputs").iterdir()
    record = read_record(folder)
    values, best = max(trials(folder), key=lambda trial: trial[1])
    assert record.metrics["val"]["precision"] == best
    assert read_blueprint(folder / "models/0").method.arguments["classifier"]["c"] == values["c"]
    assert (folder / "figures/search.png").is_file()


def test_a_killed_search_goes_on_and_trains_nothing_twice(bench, monkeypatch):
    script = """
import os, runpy, signal
from bench.experiment import fitting
os.environ["BENCH_IN_PROCESS"] = "1"
fit, calls = fitting.fit_once, []
def fit_until_killed(*arguments):
    calls.append(1)
    return fit(*arguments) if len(calls) < 5 else os.kill(os.getpid(), signal.SIGKILL)
fitting.fit_once = fit_until_killed
runpy.run_module("bench", run_name="__main__")
"""
    killed = subprocess.run([sys.executable, "-c", script, *NETWORK_SEARCH], capture_output=True)
    assert (killed.returncode, run_folders()) == (-signal.SIGKILL, [])
    fit, calls = fitting.fit_once, []
    monkeypatch.setattr(fitting, "fit_once", lambda *arguments: calls.append(1) or fit(*arguments))
    assert bench(*NETWORK_SEARCH).err.count("(resumed)") == 4
    assert len(calls) == 2
    assert not list(Path("outputs").glob(".unfinished*"))

    bench(*NETWORK_SEARCH, "output_dir=undisturbed")
    [resumed], [undisturbed] = run_folders(), run_folders("undisturbed")
    assert trials(resumed) == trials(undisturbed)
    assert (resumed / "predictions.csv").read_text() == (undisturbed / "predictions.csv").read_text()


def test_a_candidate_that_diverges_is_recorded_and_passed_over(bench):
    search = [
        *TINY,
        "search=random",
        "search.trials=2",
        "optimizer=sgd",
        "optimizer.lr=0.01",
        "optimizer.weight_decay=0",
    ]
    outcome = bench(*search, "+model.space.theta={key:model.network.gam.theta,choices:[1e38,1.0]}")
    assert outcome.status == 0, outcome.err
    found = read_record(run_folders()[0]).fits[0].search
    assert found.trials[found.best].values == {"theta": 1}
    assert "diverged" in found.trials[1 - found.best].failure

    hopeless = bench(*search, "+model.space.theta={key:model.network.gam.theta,choices:[1e38,2e38]}")
    assert (hopeless.status, "All 2 candidates failed" in hopeless.err) == (1, True)
