import numpy as np
import pytest
import torch
from conftest import TINY, run_folders

from bench.augment.light import Light
from bench.data.cache import Rows
from bench.errors import UserError
from bench.experiment.record import read_record
from bench.methods.settings import OptimizerSettings
from bench.networks.backbone import Backbone
from bench.training.batches import LabelledRows, TrainingBatches
from bench.training.hardware import choose_device
from bench.training.optimizers import rate_factor

STILL = {"rotation": 0, "shift": 0, "scale": 0, "brightness": 0, "contrast": 0}


def test_each_epoch_has_its_own_views_and_labels_follow_their_images():
    rows = Rows(10, lambda index: np.full((4, 4, 3), 20 * index + 20, np.uint8))
    batches = TrainingBatches(
        10, 5, LabelledRows(rows, np.arange(10), Light(**STILL | {"brightness": 0.04})), 0
    )

    def epoch(number):
        pairs = (pair for batch in batches.epoch(number) for pair in zip(*batch, strict=True))
        return {int(label): int(image[0, 0, 0]) for image, label in pairs}

    assert epoch(0) == epoch(0) != epoch(1)
    assert {label: round(level / 20) - 1 for label, level in epoch(1).items()} == {n: n for n in range(10)}


def test_fixed_views_take_turns():
    batches = TrainingBatches(4, 2, LabelledRows(Rows(12, np.array), np.arange(4)), 0)
    seen = [pair for _ in range(3) for batch in batches for pair in zip(*batch, strict=True)]
    assert sorted(int(row) for row, _ in seen) == list(range(12))
    assert all(row % 4 == label for row, label in seen)


def test_validating_within_an_epoch_does_not_change_the_training(bench):
    for images in ("null", "16"):
        sizes = f"{{batch_size:8,images_seen:144,validate_every:{images}}}"
        bench(*TINY, f"model.budgets.smoke={sizes}", "precision=fp32", f"output_dir={images}")
    by_epoch, sooner = (read_record(run_folders(root)[0]).fits[0].history for root in ("null", "16"))
    assert [row["epoch"] for row in sooner[:3]] == [0.333, 0.667, 1]
    assert [row["val_loss"] for row in sooner[2::3]] == [row["val_loss"] for row in by_epoch]


def test_the_rate_decays_as_in_keras_and_a_plateau_cuts_it(bench):
    plateau = "optimizer.plateau={factor:0.5,patience:0,cooldown:0,min_lr:0}"
    bench(*TINY, "optimizer=adam_plateau", plateau, "optimizer.decay=0.1", "optimizer.lr=0.02")
    best, cuts = np.inf, 0
    for steps, row in enumerate(read_record(run_folders()[0]).fits[0].history):
        assert row["lr"] == pytest.approx(0.02 * 0.5**cuts / (1 + 0.1 * steps), rel=1e-2)
        if row["val_loss"] < best * (1 - 1e-4):
            best = row["val_loss"]
        elif row["lr"] > 4e-8:  # PyTorch ignores smaller cuts
            cuts += 1
    assert cuts


def test_the_schedule_warms_up_then_falls():
    settings = OptimizerSettings(name="adam", lr=1, weight_decay=0, momentum=0, schedule="cosine", warmup=0.2)
    assert [rate_factor(step, 10, settings) for step in (0, 1, 2, 6, 10)] == pytest.approx(
        [0.5, 1, 1, 0.5, 0]
    )


@pytest.mark.parametrize(("cuda", "mps", "expected"), [(1, 1, "cuda"), (0, 1, "mps"), (0, 0, "cpu")])
def test_the_best_device_is_chosen(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device("auto").type == expected
    if not cuda:
        with pytest.raises(UserError, match="device=cuda"):
            choose_device("cuda")


@pytest.mark.parametrize(("name", "mean"), [("resnet18", [0.485, 0.456, 0.406]), ("test_vit", [0.5] * 3)])
def test_a_backbone_gets_its_own_normalisation(name, mean):
    assert Backbone(10, 32, name=name, pretrained=False).mean.flatten().tolist() == pytest.approx(mean)
