import json
from pathlib import Path

import pytest

TRANSFER = (
    "task=mudra model.network.name=test_resnet model.network.pretrained=false --only transfer --seeds 1"
)


SWEEP = "task=mudra model.adam_lr=1e-3 seed=0 --only sweep"


@pytest.mark.parametrize(("comparison", "jobs"), [(SWEEP, 2), (TRANSFER, 1)])
def test_both_sides_do_the_same_work(bench, comparison, jobs):
    tiny = ["data=rendered", "data.performers=8", "budget=smoke", "model.budgets.smoke.images_seen=150"]
    outcome = bench("speed", *tiny, *comparison.split(), "--workers", "0")
    assert outcome.status == 0, outcome.err
    [race] = json.loads(Path("outputs/speed.json").read_text())["races"]
    assert race["ours"]["images_seen"] == race["usual"]["images_seen"] == 96 * jobs
    assert race["speedup"] == race["usual"]["seconds"] / race["ours"]["seconds"]


def test_both_sides_predict_with_the_same_model(bench, monkeypatch):
    monkeypatch.setattr("bench.speed.predicting.REPEATS", 1)
    monkeypatch.setenv("BENCH_IN_PROCESS", "1")
    tiny = ["data=rendered", "data.performers=3", "budget=smoke", "model.network.pretrained=false"]
    outcome = bench("speed", *tiny, "model.network.name=test_resnet", "--only", "predict")
    assert outcome.status == 0, outcome.err
    [race] = json.loads(Path("outputs/speed.json").read_text())["races"]
    assert (race["photos"], race["agreement"] > 0.7) == (30, True)
