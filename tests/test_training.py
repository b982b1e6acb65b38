import numpy as np
import pytest
import torch

from bench.augment.light import Light, tone_curves
from bench.data.cache import Rows
from bench.errors import UserError
from bench.methods.batches import TrainingBatches
from bench.methods.hardware import choose_device
from bench.methods.optimizers import rate_factor
from bench.methods.settings import OptimizerSettings
from bench.networks.backbone import Backbone

STILL = {"rotation": 0, "shift": 0, "scale": 0, "brightness": 0, "contrast": 0}
IMAGES = np.random.default_rng(0).integers(256, size=(10, 12, 16, 3), dtype=np.uint8)


def test_light_with_no_range_changes_nothing():
    np.testing.assert_array_equal(Light(**STILL)(IMAGES, np.random.default_rng(0)), IMAGES)


def test_tone_curves():
    curves = tone_curves(np.array([1.5, 1.0]), np.array([1.0, 0.5]))
    assert curves[:, [0, 100, 200]].tolist() == [[0, 150, 255], [64, 114, 164]]


def test_light_shifts_up_to_its_limit():
    images = np.zeros((200, 41, 41, 3), np.uint8)
    images[:, 20, 20] = 255
    views = Light(**STILL | {"shift": 0.1})(images, np.random.default_rng(0))
    offsets = [np.subtract(np.unravel_index(view[..., 0].argmax(), (41, 41)), 20) for view in views]
    assert (np.min(offsets), np.max(offsets)) == (-4, 4)


def test_each_epoch_has_its_own_views_and_labels_follow_their_images():
    flat = np.repeat(np.arange(10, dtype=np.uint8) * 20 + 20, 48)
    rows = Rows(flat, np.arange(10) * 48, np.tile([4, 4, 3], (10, 1)))

    def epoch(number):
        batches = TrainingBatches(rows, np.arange(10), 5, Light(**STILL | {"brightness": 0.04}), 0, number)
        return {
            int(label): int(image[0, 0, 0]) for batch in batches for image, label in zip(*batch, strict=True)
        }

    assert epoch(0) == epoch(0) != epoch(1)
    assert {label: round(level / 20) - 1 for label, level in epoch(1).items()} == {n: n for n in range(10)}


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
