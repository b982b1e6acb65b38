"""`model=best`, and what it is made of: blends, slowed pretrained layers, optical flow and the token UNet."""

from itertools import product
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import pytest
import torch
import yaml
from conftest import TINY, run_folders, write
from pictures import hands
from test_clips import swipes
from test_people import table
from test_predict import assert_as_recorded, fitted, predicted

from bench.data.hand.actions import record as perform
from bench.evaluation.predictions import read_predictions
from bench.experiment.compose import Composer
from bench.experiment.record import read_record
from bench.matching.matchers import Nearest, Recordings
from bench.methods.blend import fitted_weights
from bench.methods.settings import OptimizerSettings
from bench.networks.backbone import Backbone
from bench.predict import load
from bench.training.optimizers import build_optimizer
from bench.vision.flow import headings, steps


def tiny(member, name, where="network"):
    network = f"model.members.{member}.method.{where}"
    return f"{network}.name={name}", f"{network}.pretrained=false"


def test_best_follows_the_task_and_takes_overrides(bench):
    def config(*overrides):
        return Composer().config([*overrides, "model=best"])

    assert config("task=mudra").model.arguments["members"].keys() == {"dinov2", "convnext"}
    assert config("task=dance_form").effective()["optimizer"] is None
    assert config("task=hand_segmentation").augmentation.name == "mild_clutter"
    assert config("task=hand_segmentation", "augmentation=none").augmentation.name == "none"
    assert "motion" in config("task=identity", "task.kind=clip").model.arguments["members"]
    assert config("task=sign_gestures").misfit == "model"
    assert config("task=sign_gestures", "task.name=my_own").misfit is None
    assert "Did you mean 'model.reweigh'" in bench("model=best", "model.reweight=true").err


@pytest.mark.figures
def test_the_blend_of_two_networks_predicts_and_exports(bench):
    hands("set")
    small = [
        *tiny("dinov2", "test_vit"),
        *tiny("convnext", "test_resnet"),
        "model.budgets.smoke.image_size=32",
    ]
    folder = fitted(bench, "model=best", *small)
    assert "model=best" in read_record(folder).command.split()
    assert_as_recorded(bench, folder)
    assert bench("export", folder, "--out", "model.onnx").status == 0
    pixels = np.random.default_rng(0).integers(0, 255, (40, 50, 3), np.uint8)
    [[answer]] = onnxruntime.InferenceSession("model.onnx").run(None, {"images": pixels[None]})
    assert answer == pytest.approx(list(load(folder).predict(pixels).probabilities.values()), abs=0.01)


def test_a_blend_is_the_weighted_mean_of_its_members(bench):
    knn, forest = (
        Composer().config([f"model={name}"]).model.method.model_dump(mode="json")
        for name in ("knn", "random_forest")
    )
    members = {"one": {"weight": 3, "method": knn}, "other": {"weight": 1, "method": forest}}
    blend = {"defaults": ["base/features", "_self_"], "name": "mix", "_target_": "bench.methods.blend.Blend"}
    write("own/model/mix.yaml", yaml.safe_dump(blend | {"reweigh": False, "members": members}))
    outcome = bench("-m", "--config-dir", "own", *TINY, "model=knn,mix,random_forest")
    assert outcome.status == 0, outcome.err
    one, mix, other = (
        np.array([list(row.scores.values()) for row in read_predictions(folder)]) for folder in run_folders()
    )
    assert mix == pytest.approx(0.75 * one + 0.25 * other, abs=1e-5)


def test_validation_gives_a_guessing_member_no_say_whatever_its_scale():
    rng, labels = np.random.default_rng(0), np.arange(60) % 4
    informed, guessing = np.eye(4)[labels] + rng.normal(0, 0.3, (60, 4)), rng.normal(0, 1000, (60, 4))
    scores = np.stack([informed, guessing], axis=2)
    blended = scores @ fitted_weights(scores, labels)
    assert (blended.argmax(axis=1) == informed.argmax(axis=1)).mean() > 0.95


def test_motion_alone_names_a_swipe(bench):
    swipes("set")
    small = [*tiny("looks", "test_resnet"), "model.budgets.smoke.image_size=32"]
    folder = fitted(bench, "task=mudra_video", "model=best", *small)
    assert read_record(folder).metrics["test"]["accuracy"] == 1
    assert_as_recorded(bench, folder)


def test_flow_follows_the_patch_and_not_the_camera():
    rng = np.random.default_rng(0)
    wall, patch = (
        cv2.GaussianBlur(rng.integers(0, 255, (n, n, 3), np.uint8), (0, 0), 1.5) for n in (160, 30)
    )
    frames = [wall[:120, pan : pan + 120].copy() for pan in range(6)]
    for time, frame in enumerate(frames):
        frame[20 + 4 * time : 50 + 4 * time, 50 - time : 80 - time] = patch // 2  # it pans with the wall
    right, down = steps(frames).mean(axis=0)
    assert (abs(right) < 0.5, 2.5 < down < 4.5) == (True, True)


def test_headings_ignore_size_and_length():
    corner = np.array([(1, 0)] * 4 + [(0, 1)] * 4, np.float32)
    found = headings(corner, 9)
    assert found == pytest.approx(headings(7 * corner.repeat(3, axis=0), 9), abs=1e-6)
    assert (found[0, 1], found[-1, 0], found[0, 0] > 0.6) == (0, 0, True)
    assert not headings(np.zeros((0, 2), np.float32), 4).any()  # a clip of one frame


def test_a_class_is_as_far_as_the_mean_of_its_nearest():
    recordings = Recordings([np.array([[at]], np.float32) for at in (1, 3, 50, 4)], np.array([0, 0, 0, 1]))
    enrolled = Nearest(stretches=1, neighbours=2).enrol(recordings, recordings, 2, 0)
    [answer] = enrolled.answers([np.zeros((1, 1), np.float32)])
    assert answer.scores * enrolled.spread == pytest.approx([-2, -4])


def test_people(bench):
    for person, action, take in product(range(3), ("wave", "tap"), range(4)):
        write(f"set/{person}/{action}/{take}.csv", table(perform(action, person, take, 0)[:30]))
    assert_as_recorded(bench, fitted(bench, "task=identity", "model=best", "protocol=unseen_person"))


def test_pretrained_layers_take_smaller_steps():
    network = Backbone(3, 32, name="test_resnet", pretrained=False, rate_factor=0.1)
    settings = OptimizerSettings(
        name="adam", lr=0.01, weight_decay=0, momentum=0.9, schedule="constant", warmup=0
    )
    optimizer, _ = build_optimizer(network, settings, 10, network.rate_factors())
    before = {name: weight.detach().clone() for name, weight in network.named_parameters()}
    sum(weight.sum() for weight in network.parameters()).backward()
    optimizer.step()  # Adam's first step is its rate
    for name, weight in network.named_parameters():
        step = torch.full_like(weight, 0.01 if ".fc." in name else 0.001)
        assert torch.allclose(before[name] - weight, step, atol=1e-6), name


def test_the_last_weights_can_be_kept(bench):
    for keep in ("best", "last"):
        overfit = ["augmentation=none", "model.budgets.smoke.images_seen=1500", "precision=fp32"]
        bench(*TINY, "model=cnn", *overfit, f"optimizer.keep={keep}", f"output_dir={keep}")
    best, last = (read_record(run_folders(root)[0]).fits[0] for root in ("best", "last"))
    assert best.details["chosen_epoch"] < last.details["chosen_epoch"] == last.history[-1]["epoch"]


def test_the_token_unet_learns_and_loads(bench):
    network = "model.network={encoder:test_vit,edges:test_resnet,pretrained:false,blocks:3,frozen_blocks:0}"
    sizes = "model.budgets.smoke={image_size:48,images_seen:640}"
    outcome = bench(
        "task=hand_segmentation", *TINY, "model=best", network, sizes, "augmentation=light", "precision=fp32"
    )
    assert outcome.status == 0, outcome.err
    [folder] = run_folders()
    assert read_record(folder).metrics["test"]["f1"] > 0.8
    hands("set", "a")
    assert len(predicted(bench, folder, next(Path("set").rglob("*.jpg")))) == 1
