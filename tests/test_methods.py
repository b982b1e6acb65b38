"""The Method interface for every kind of task, and fitted models on disk."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import TINY, run_folders

from bench.data.rendered import Rendered
from bench.errors import UserError
from bench.evaluation.predictions import read_predictions
from bench.experiment.record import read_record
from bench.methods.base import Inputs
from bench.methods.stored import load_method

PLUGINS = ["--config-dir", Path(__file__).parent / "plugins", "task=own"]


@pytest.mark.parametrize("kind", ["clip", "joints"])
def test_sequences_of_unequal_length_with_one_fit_a_subset(bench, kind):
    outcome = bench(*PLUGINS, f"task.kind={kind}", "data=people", "model=centroid", "protocol=halves")
    [folder] = run_folders()
    record = read_record(folder)
    assert outcome.status == 0
    assert record.metrics["test"]["accuracy"] == 1
    assert (record.optimizer, record.augmentation, record.budget) == (None, None, None)
    assert [fit.subset for fit in record.fits] == ["action 0", "action 1"]
    assert [row.subset for row in read_predictions(folder)] == ["action 0"] * 12 + ["action 1"] * 12
    with pytest.raises(UserError, match=r"outside bench: other_kinds\.Centroid"):
        load_method(folder / "models/1")
    assert load_method(folder / "models/1", trust_code=True).state == pytest.approx([3, 53, 103], abs=2)


def test_masks(bench):
    outcome = bench(*PLUGINS, *TINY, "task.kind=mask", "model=mean_mask")
    [folder] = run_folders()
    record = read_record(folder)
    assert "IoU" in outcome.out
    assert 0 < record.interval[0] < record.metrics["test"]["iou"] < record.interval[1] < 1
    assert {sum(row.scores.values()) for row in read_predictions(folder)} == {128 * 128}
    assert bench("report").status == 0


@pytest.mark.parametrize(
    "model", [["model=gamnet_literal"], ["model=resnet18", "model.network.pretrained=false"]]
)
def test_a_moved_model_repeats_its_predictions(bench, model):
    bench(*TINY, *model)
    folder = Path(shutil.move(run_folders()[0], "moved"))
    blueprint = folder / "models/0/method.json"
    # Loading must not fetch the weights that training began from.
    blueprint.write_text(blueprint.read_text().replace('"pretrained": false', '"pretrained": true'))
    rows, dataset = read_predictions(folder), Rendered(performers=8, takes=1, seed=0).load("image")
    ids = [sample.id for sample in dataset.samples]
    inputs = Inputs(dataset.inputs, np.array([ids.index(row.id) for row in rows]))
    scores = load_method(folder / "models/0", device="cpu").predict(inputs)
    np.testing.assert_allclose(scores, [list(row.scores.values()) for row in rows], atol=1e-5)


@pytest.mark.parametrize("target", ["os.mkdir", "bench.locations.os.mkdir"])
def test_loading_runs_no_foreign_code(bench, target):
    bench(*TINY)
    path = run_folders()[0] / "models/0/method.json"
    blueprint = json.loads(path.read_text())
    blueprint["method"]["network"] = {"_target_": target, "path": "made"}
    path.write_text(json.dumps(blueprint))
    with pytest.raises(UserError, match=target):
        load_method(path.parent)
    assert not Path("made").exists()
