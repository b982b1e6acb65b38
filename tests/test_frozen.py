"""Frozen layers: which they are, the cut after them, and the features that runs share."""

from itertools import product

import numpy as np
import pytest
import timm
import torch
from conftest import TINY, run_folders

from bench.data.rendered import Rendered
from bench.evaluation.predictions import read_predictions
from bench.experiment.compose import Composer
from bench.experiment.record import read_record
from bench.methods.base import Inputs
from bench.methods.stored import load_method
from bench.networks.backbone import Backbone
from bench.networks.frozen import cut

TRANSFER = [*TINY, "model=timm", "model.name=test_resnet", "model.network.trained_layers=3"]


def backbone(name="test_resnet", size=32, **settings):
    return Backbone(4, size, name=name, pretrained=False, **settings)


def trained(network):
    return {name.rpartition(".")[0] for name, weight in network.named_parameters() if weight.requires_grad}


@pytest.fixture
def fixed_weights(monkeypatch, tmp_path):
    """Stand in for pretrained weights, which are the same for every seed."""
    create = timm.create_model

    def create_alike(name, pretrained, **options):
        with torch.random.fork_rng():
            torch.manual_seed(0)
            return create(name, zero_init_last=False, **options)

    monkeypatch.setattr(timm, "create_model", create_alike)
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))


def test_the_dance_papers_last_14_layers():
    settings = Composer().config(["task=dance_form"]).model.arguments["network"]
    del settings["_target_"]
    network = Backbone(8, 224, **settings | {"pretrained": False})
    last_block = {f"model.layer4.2.{kind}{n}" for kind in ("conv", "bn") for n in (1, 2, 3)}
    before_it = {"model.layer4.1.conv3", "model.layer4.1.bn3"}
    assert trained(network) == last_block | before_it | {"head.1.0", "head.1.3"}
    assert cut(network, torch.zeros(3, 64, 64))[0].width == (512 + 2048) * 2 * 2  # and the shortcut


def test_a_frozen_batch_norm_keeps_its_statistics():
    network = backbone(trained_layers=2).train()
    before = {name: value.clone() for name, value in network.named_buffers() if "running_mean" in name}
    network(torch.rand(4, 3, 32, 32))
    moved = {name.rpartition(".")[0] for name in before if not network.get_buffer(name).equal(before[name])}
    assert len(moved) == 1
    assert moved < trained(network)


FAMILIES = ("test_resnet", "test_vit", "test_convnext", "test_efficientnet")


@pytest.mark.parametrize(
    ("name", "layers"), [*product(FAMILIES, (0, 3, 8)), ("densenet121", 8), ("swin_s3_tiny_224", 8)]
)
def test_the_two_halves_give_the_whole_networks_scores_and_gradients(name, layers):
    torch.manual_seed(0)
    network = backbone(name, 64, trained_layers=layers).eval()
    prefix, suffix = cut(network, torch.zeros(3, 64, 64))
    images, weights = torch.rand(3, 3, 64, 64), [w for w in network.parameters() if w.requires_grad]
    whole, halves = network(images), suffix(prefix(images))
    torch.testing.assert_close(halves, whole, atol=1e-4, rtol=1e-4)
    gradients = [torch.autograd.grad(logits.square().sum(), weights) for logits in (halves, whole)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)
    assert not any(weight.requires_grad for weight in prefix.parameters())
    assert sum(weight.numel() for weight in prefix.parameters()) > 0


@pytest.mark.parametrize("name", ["test_resnet", "test_vit", "swin_s3_tiny_224", "mobilenetv3_small_050"])
def test_the_pooled_head_fits_any_layout_of_feature_map(name):
    assert backbone(name, 64, head={"units": 8, "dropout": 0})(torch.rand(2, 3, 64, 64)).shape == (2, 4)


def test_a_network_that_cannot_be_cut_trains_all_the_same(bench, monkeypatch):
    monkeypatch.setattr(Backbone, "scaled", lambda self, images: images if images.sum() > 0 else -images)
    assert bench(*TRANSFER, "model.network.pretrained=false").status == 0
    assert "frozen_views" not in read_record(run_folders()[0]).fits[0].details


def test_the_heads_dropout_stays_after_the_cut():
    network = backbone(trained_layers=0, head={"units": 8, "dropout": 0.5})
    prefix, suffix = cut(network, torch.zeros(3, 32, 32))
    images = torch.rand(2, 3, 32, 32)
    features = prefix(images)
    assert features.equal(prefix(images))
    assert not suffix(features).equal(suffix(features))


@pytest.mark.parametrize(
    ("scaling", "expected"),
    [("fixed", [-215 / 255, -127 / 255, -1 / 255]), ("min_max", [-1, 88 / 107 - 1, 1])],
)
def test_truncation_and_scaling(scaling, expected):
    pixels = torch.tensor([20, 64, 200]).div(255).view(1, 3, 1, 1)
    scaled = backbone(truncate_at=127, scaling=scaling).scaled(pixels)
    assert scaled.flatten().tolist() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_a_second_seed_or_optimizer_computes_no_frozen_features(bench, fixed_weights, monkeypatch, precision):
    bench(*TRANSFER, f"precision={precision}")
    details = read_record(run_folders()[0]).fits[0].details
    assert (details["frozen_views"], details["frozen_features_computed"]) == (2, 2 * 50 + 10)
    monkeypatch.setattr("bench.networks.frozen.Prefix.forward", lambda *_: 1 / 0)
    assert bench("-m", *TRANSFER, f"precision={precision}", "seed=1", "optimizer=adam,sgd").status == 0
    for other in ("augmentation.shift=0", "model.network.trained_layers=1", "model.network.truncate_at=9"):
        assert "ZeroDivisionError" in bench(*TRANSFER, f"precision={precision}", other).err


def test_stored_features_train_as_the_whole_network_does(bench, fixed_weights):
    for views in ("2", "null"):
        bench(*TRANSFER, "augmentation=none", "precision=fp32", f"model.budgets.smoke.frozen_views={views}")
    one, other = ([list(row.scores.values()) for row in read_predictions(folder)] for folder in run_folders())
    np.testing.assert_allclose(one, other, atol=1e-4)
    assert sorted("frozen_views" in read_record(folder).fits[0].details for folder in run_folders()) == [0, 1]


def test_the_saved_network_repeats_what_the_halves_predicted(bench, fixed_weights):
    bench(*TRANSFER, "preprocess=localise")
    [folder] = run_folders()
    rows, dataset = read_predictions(folder), Rendered(performers=8, takes=1, seed=0).load("image")
    ids = [sample.id for sample in dataset.samples]
    inputs = Inputs(dataset.inputs, np.array([ids.index(row.id) for row in rows]))
    scores = load_method(folder / "models/0", device="cpu").predict(inputs)
    np.testing.assert_allclose(scores, [list(row.scores.values()) for row in rows], atol=1e-5)


def test_features_that_would_fill_the_disk_are_not_stored(bench, fixed_weights, monkeypatch):
    monkeypatch.setattr("bench.methods.network.MOST_BYTES_OF_FEATURES", 1000)
    assert bench(*TRANSFER).status == 0
    assert "frozen_views" not in read_record(run_folders()[0]).fits[0].details
