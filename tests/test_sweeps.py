"""Sweeps on one machine: stopped, failing, shared and summarised."""

import errno
import json
import os
import re
import signal
from pathlib import Path

import pytest
from conftest import TINY, bench_process, run_folders, write
from sweeps import FAULTY, STEPS, hanging_worker, is_gone, predictions, started, steps, wait_until

from bench.atomic import atomic_folder
from bench.evaluation.intervals import headline_interval
from bench.evaluation.predictions import read_predictions
from bench.experiment.mistakes import unknown_option
from bench.experiment.record import read_record


def history(root):
    [folder] = run_folders(root)
    return [{**row, "seconds": 0} for fit in read_record(folder).fits for row in fit.history]


@pytest.mark.parametrize(
    "overrides",
    [
        "optimizer=adam_plateau optimizer.plateau.patience=0",
        "augmentation=dmaug model.budgets.smoke.validate_every=27 optimizer=sgd",
        "split.folds=3",
    ],
)
def test_a_run_that_is_stopped_again_and_again_ends_as_if_it_had_not_been(bench, overrides):
    line = [*FAULTY, "model.network.fault=interrupt", *overrides.split()]
    assert bench(*line, "output_dir=undisturbed").status == 0
    needed, stops = len(steps()), 0
    write("steps.log", "")
    write("interrupt", "")
    while not run_folders() and stops < 20:
        try:
            bench(*line)
        except SystemExit:
            stops += 1
    assert stops >= 3
    assert len(steps()) == needed + stops  # only the steps that were cut short are repeated
    assert predictions() == predictions("undisturbed")
    for resumed, undisturbed in zip(history("outputs"), history("undisturbed"), strict=True):
        assert resumed == pytest.approx(undisturbed, rel=1e-5)
    assert list(Path("outputs").iterdir()) == run_folders()


def test_a_damaged_checkpoint_is_passed_over(bench):
    line = [*FAULTY, "model.network.fault=interrupt"]
    write("interrupt", "")
    with pytest.raises(SystemExit):
        bench(*line)
    assert bench(*line, "--dry-run").out.count("1 to resume") == 1
    [checkpoint] = Path("outputs").rglob("*.pt")
    checkpoint.write_bytes(checkpoint.read_bytes()[:100])
    os.remove("interrupt")
    assert bench(*line).status == 0
    assert len(steps()) == 7 + STEPS


def test_failures_are_recorded_with_their_cause_and_tried_again(bench):
    causes = {"diverge": "diverged", "memory": "out of memory", "kill": "killed"}
    line = ["-m", *FAULTY, f"model.network.fault={','.join(causes)},none"]
    for fault in causes:
        write(fault, "")
    outcome = bench_process(*line)
    assert outcome.status == 1
    assert "1 done, 0 reused, 0 skipped, 3 failed" in outcome.out
    assert "Traceback" not in outcome.err
    failures = [json.loads(path.read_text()) for path in Path("outputs/failed").iterdir()]
    assert {one["command"].rpartition("=")[2]: one["cause"] for one in failures} == causes
    assert "3 to retry, 1 to reuse" in bench(*line, "--dry-run").out
    for fault in causes:
        os.remove(fault)
    again = bench(*line)
    assert (again.status, "3 done, 1 reused, 0 skipped, 0 failed" in again.out) == (0, True)
    assert sorted(Path("outputs").iterdir()) == run_folders()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_sweep_and_its_worker_and_the_same_line_goes_on(bench, stop):
    line = ["-m", *FAULTY, "model.network.fault=hang", "seed=0,1"]
    write("hang", "")
    with started(*line) as command:
        worker = hanging_worker()
        command.send_signal(stop)
        assert command.wait(60) == (-stop if stop == signal.SIGKILL else 128 + stop)
        wait_until(lambda: is_gone(worker))
    assert "[2/2]" not in Path("command.log").read_text()
    os.remove("hang")
    assert bench(*line).status == 0
    assert len(steps()) == 2 * STEPS + 1
    assert sorted(Path("outputs").iterdir()) == run_folders()
    bench(*line, "output_dir=undisturbed")
    assert predictions() == predictions("undisturbed")


def test_two_commands_share_an_output_folder_and_a_cold_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cold"))
    line = ["-m", *FAULTY, "model.network.fault=hang,none", "seed=0"]
    write("hang", "")
    with started(*line, log="one.log") as one, started(*line, log="other.log") as other:
        hanging_worker()
        wait_until(lambda: "Waiting for 1 job" in Path("one.log").read_text() + Path("other.log").read_text())
        os.remove("hang")
        assert (one.wait(120), other.wait(120)) == (0, 0)
    assert (len(steps()), len(run_folders())) == (2 * STEPS, 2)
    assert all("1 done, 1 reused" in Path(log).read_text() for log in ("one.log", "other.log"))


def test_a_sweep_ends_with_the_mean_and_interval_over_seeds_and_is_reused_without_torch(bench):
    line = ["-m", *FAULTY, "seed=0,1,2", "optimizer=adam,sgd"]
    dry = bench(*line, "--dry-run")
    assert (dry.status, "6 to run" in dry.out, Path("outputs").exists()) == (0, True, False)
    outcome = bench(*line)
    assert "[6/6] done" in outcome.err
    seeds = [folder for folder in run_folders() if read_record(folder).optimizer == "sgd"]
    mean = sum(read_record(folder).metrics["test"]["accuracy"] for folder in seeds) / 3
    low, high = headline_interval([read_predictions(folder) for folder in seeds])
    assert re.search(rf"{mean:.1%} ± {50 * (high - low):.1f} +{100 * low:.1f}–{high:.1%} .* 3\n", outcome.out)
    for folder in run_folders():
        (folder / "figures").mkdir()
    again = bench_process(*line, python_options=["-X", "importtime"])
    assert "0 done, 6 reused" in again.out
    assert re.search(r"\| +hydra$", again.err, re.M)
    assert not re.search(r"\| +torch$", again.err, re.M)


@pytest.mark.parametrize("writer", ["torch.save", "bench.training.weights.save_file", "os.fsync"])
def test_a_full_disk_is_named_and_harms_no_earlier_record(bench, monkeypatch, writer):
    def fail(*_):
        if writer.startswith("bench"):  # safetensors has an error class of its own
            raise RuntimeError(f"I/O error: {os.strerror(errno.ENOSPC)} (os error 28)")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    bench(*FAULTY)
    before = predictions()
    with monkeypatch.context() as patch:
        patch.setattr(writer, fail)
        outcome = bench("-m", *FAULTY, "seed=0,1", "force=true")
    assert (outcome.status, predictions()) == (1, before)
    assert "No space left on device. Earlier records are unharmed" in outcome.err
    assert "Traceback" not in outcome.err
    assert bench("-m", *FAULTY, "seed=0,1").status == 0


def test_an_output_folder_that_cannot_be_written_is_refused_before_training(bench):
    write("outputs", "a file")
    outcome = bench(*FAULTY)
    assert (outcome.status, "Cannot write to" in outcome.err, Path("steps.log").exists()) == (1, True, False)


def test_what_a_killed_writer_left_is_removed_and_a_live_writers_is_not(tmp_path):
    with atomic_folder(tmp_path / "live") as live:
        dead = tmp_path / ".partial-dead"
        dead.mkdir()
        for path in filter(Path.is_file, live.parent.iterdir()):
            (dead / path.name).touch()
        with atomic_folder(tmp_path / "next"):
            assert (live.exists(), dead.exists()) == (True, False)


def test_a_missing_launcher_names_its_extra(bench):
    assert "'.[slurm]'" in unknown_option("hydra/launcher", "submitit_slurm", ["basic"])
    assert "Did you mean 'joblib'" in bench(*TINY, "hydra/launcher=jobib").err
