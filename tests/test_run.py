import csv
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import TINY, bench_process, run_folders, write

from bench.evaluation.predictions import read_predictions
from bench.experiment.record import read_record


def predictions(root):
    [folder] = run_folders(root)
    return (folder / "predictions.csv").read_text()


def test_a_run_leaves_a_whole_record(bench):
    outcome = bench(*TINY)
    [folder] = run_folders()
    record = json.loads((folder / "record.json").read_text())
    rows = list(csv.DictReader((folder / "predictions.csv").read_text().splitlines()))
    split = list(csv.DictReader((folder / "split.csv").read_text().splitlines()))

    assert outcome.status == 0
    assert [record[key] for key in ("format", "task", "model", "seed", "protocol", "budget")] == [
        *(1, "mudra", "gamnet", 0, "strict", "smoke")
    ]
    assert (record["data"]["name"], record["data"]["synthetic"]) == ("rendered", True)
    assert list(rows[0])[:7] == ["id", "label", "prediction", "group", "fold", "view", "subset"]
    assert list(split[0])[:2] == ["id", "split"]
    assert [row["id"] for row in rows] == [row["id"] for row in split if row["split"] == "test"]
    accuracy = np.mean([row["label"] == row["prediction"] for row in rows])
    assert record["metrics"]["test"]["accuracy"] == accuracy
    assert f"{accuracy:.1%}" in outcome.out
    assert str(folder) in outcome.out
    assert record["peak_memory_mb"] > 50
    assert str(Path.cwd()) not in json.dumps(record)


def test_the_same_seed_gives_the_same_predictions_alone_or_in_a_sweep(bench):
    bench("-m", *TINY, "model=gamnet_literal", "seed=1,0", "output_dir=sweep")
    zero, one = run_folders("sweep")
    alone = bench_process(*shlex.split(read_record(zero).command)[3:], "output_dir=alone")
    assert alone.status == 0
    assert predictions("alone") == (zero / "predictions.csv").read_text()
    assert predictions("alone") != (one / "predictions.csv").read_text()


def test_a_finished_run_is_repeated_only_when_forced_or_damaged(bench):
    bench(*TINY)
    [folder] = run_folders()
    first = read_record(folder).finished
    assert "Reused" in bench(*TINY).out
    assert read_record(folder).finished == first
    bench(*TINY, "force=true")
    assert read_record(folder).finished > first
    for damage in (
        lambda: (folder / "record.json").write_text("{"),
        lambda: shutil.rmtree(folder / "models"),
    ):
        damage()
        outcome = bench(*TINY)
        assert (outcome.status, "Reused" in outcome.out) == (0, False)


def test_a_failed_forced_run_fails_and_keeps_the_earlier_record(bench, monkeypatch):
    bench(*TINY)
    before = predictions("outputs")
    monkeypatch.setattr("bench.experiment.run.save_method", lambda *_: 1 / 0)
    outcome = bench(*TINY, "force=true")
    assert (outcome.status, "ZeroDivisionError" in outcome.err) == (1, True)
    assert predictions("outputs") == before


def test_a_failed_job_does_not_stop_a_sweep(bench):
    outcome = bench("-m", *TINY, "optimizer.name=adamm,lamb")
    assert outcome.status == 1
    assert "Did you mean 'adam" in outcome.err
    assert "1 done, 0 reused, 0 skipped, 1 failed" in outcome.out
    assert [read_record(folder).optimizer for folder in run_folders()] == ["lamb"]


def test_a_misspelt_class_of_the_users_is_named(bench):
    write("my_networks.py", "class Net: ...")
    outcome = bench(*TINY, "--config-dir", ".", "model.network._target_=my_networks.Nett")
    assert outcome.status == 1
    assert "my_networks.Nett" in outcome.err
    assert "Traceback" not in outcome.err


def test_the_summary_tells_apart_runs_that_differ_in_a_model_setting(bench):
    outcome = bench("-m", *TINY, "model.adam_lr=0.1,0.2")
    assert "model.adam_lr=0.1" in outcome.out
    assert "model.adam_lr=0.2" in outcome.out


def test_divergence_is_a_failure_not_a_score(bench):
    outcome = bench(*TINY, "optimizer=sgd", "optimizer.lr=10", "model.network.gam.theta=1e30")
    assert (outcome.status, "diverged" in outcome.err, run_folders()) == (1, True, [])


def test_without_data_auto_says_synthetic_first_and_last_and_named_data_fails(bench):
    outcome = bench("task=mudra", "model=gamnet", "budget=smoke")
    lines = outcome.out.splitlines()
    assert outcome.status == 0
    assert "synthetic" in lines[0]
    assert "synthetic" in lines[-1]
    assert "github.com/Kokul1984/Dance" in outcome.out
    assert "96.80" not in outcome.out

    named = bench("data=kokul-mudras", "budget=smoke")
    assert named.status == 1
    assert named.err.strip() in outcome.out


@pytest.mark.parametrize(
    "overrides",
    [
        "model=cnn optimizer=sgd augmentation=none",
        "model=resnet18 optimizer=adamw model.network.pretrained=false",
        "model=timm model.name=test_vit model.network.pretrained=false",
        "budget=paper model.budgets.paper.epochs=1 data.performers=3",
        "precision=bf16 model.budgets.smoke.images_seen=64",
    ],
)
def test_each_option_trains(bench, overrides):
    assert bench(*TINY, *overrides.split()).status == 0
    [folder] = run_folders()
    assert [sum(row.scores.values()) for row in read_predictions(folder)][:3] == pytest.approx(
        [1] * 3, abs=1e-4
    )


@pytest.mark.parametrize("images_seen", [32, 96, 128])
def test_the_budget_caps_images_seen_and_the_last_steps_are_validated(bench, images_seen):
    bench(*TINY, "data.performers=12", f"model.budgets.smoke.images_seen={images_seen}")
    [fit] = read_record(run_folders()[0]).fits
    assert sum(row["images"] for row in fit.history) == fit.details["images_seen"] == images_seen


def test_gamnet_learns_and_keeps_its_best_validation_epoch(bench):
    bench(
        *TINY,
        "data.performers=40",
        "augmentation=none",
        "precision=fp32",
        "model.budgets.smoke.images_seen=9600",
    )
    record = read_record(run_folders()[0])
    best = min(record.fits[0].history, key=lambda row: row["val_loss"])
    assert record.metrics["test"]["accuracy"] > 0.4  # chance is 0.1
    assert record.fits[0].details["chosen_epoch"] == best["epoch"]
    assert record.metrics["val"]["accuracy"] == pytest.approx(best["val_accuracy"])


def test_missing_pretrained_weights_are_an_error(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    outcome = bench_process("-m", *TINY, "model=timm", "model.name=resnet18,resnt50")
    assert (outcome.status, run_folders()) == (1, [])
    assert "Cannot load the pretrained weights of resnet18" in outcome.err
    assert "Did you mean 'resnet50'?" in outcome.err
    assert "Traceback" not in outcome.err
