"""Sweeps through joblib, submitit and Ray, and one run under DDP."""

import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from conftest import bench_process, run_folders, write
from sweeps import FAULTY, STEPS, hanging_worker, is_gone, predictions, started, steps, wait_until

from bench.evaluation.predictions import read_predictions
from bench.experiment.record import read_record

RAY_CLUSTER = """
import sys
from ray.cluster_utils import Cluster
node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 80_000_000}
cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
cluster.add_node(**node)
print("address", cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")


@pytest.fixture
def ray_address(monkeypatch, tmp_path):
    # Without that file, Ray asks the cloud providers' metadata addresses where it is.
    write("home/ray_bootstrap_config.yaml", "{}")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # loopback only
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    command = [sys.executable, "-c", RAY_CLUSTER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cluster:
        yield next(line.split()[1] for line in cluster.stdout if line.startswith("address"))


@pytest.mark.usefixtures("two_cores")
def test_joblib_divides_the_threads_and_reuses_its_workers():
    outcome = bench_process("-m", *FAULTY, "seed=0,1,2,3", "hydra/launcher=joblib")
    assert (outcome.status, "4 done" in outcome.out, outcome.err.count("] done")) == (0, True, 4), outcome.err
    processes, _, threads = map(set, zip(*steps(), strict=True))
    assert (len(processes), threads) == (2, {1})
    assert not any("hydra" in read_record(folder).command for folder in run_folders())


@pytest.mark.usefixtures("two_cores")
def test_submitit_runs_jobs_that_stop_with_their_command():
    line = ["-m", *FAULTY, "model.network.fault=none,hang", "hydra/launcher=submitit_local"]
    write("hang", "")
    with started(*line) as command:
        worker = hanging_worker()
        wait_until(lambda: "[1/2] done" in Path("command.log").read_text())
        command.send_signal(signal.SIGTERM)
        assert command.wait(60) == 128 + signal.SIGTERM
        wait_until(lambda: is_gone(worker))
    os.remove("hang")
    outcome = bench_process(*line)
    assert (outcome.status, "1 done, 1 reused" in outcome.out) == (0, True), outcome.err
    assert len(steps()) == 2 * STEPS + 1


def test_a_sweep_on_two_ray_nodes_outlives_a_killed_worker(ray_address):
    line = ["-m", *FAULTY, "model.network.fault=none,kill_slot", "seed=0,1", "hydra/launcher=ray"]
    write("kill_slot", "")
    outcome = bench_process(*line, f"hydra.launcher.ray.init.address='{ray_address}'")
    assert (outcome.status, "4 done" in outcome.out) == (0, True), outcome.err
    assert not Path("kill_slot").exists()
    assert len(steps()) == 4 * STEPS + 1
    assert len({process for process, _, _ in steps()}) >= 2
    assert {threads for _, _, threads in steps()} == {1}
    assert len(set(predictions().values())) == 2  # one for each seed, killed or not


@pytest.mark.usefixtures("two_cores")
def test_ddp_shares_each_batch_resumes_and_counts_each_sample_once():
    line = [*FAULTY, "devices=2", "data.performers=9", "data.takes=3", "model.network.fault=kill"]
    write("kill", "")
    assert "killed by SIGKILL" in bench_process(*line).err
    os.remove("kill")
    write("steps.log", "")
    outcome = bench_process(*line)
    assert outcome.status == 0, outcome.err
    by_process = Counter((process, size) for process, size, _ in steps())
    assert sorted(size for _, size in by_process) == [4, 5]
    assert set(by_process.values()) <= {STEPS - 6, STEPS - 5}
    [folder] = run_folders()
    record, ids = read_record(folder), [row.id for row in read_predictions(folder)]
    assert len(ids) == len(set(ids)) == record.split.samples["test"]
    # The first process scored all of the validation part again, by itself.
    best = min(record.fits[0].history, key=lambda row: row["val_loss"])
    assert best["val_accuracy"] == pytest.approx(record.metrics["val"]["accuracy"])
    assert best["val_auc"] == pytest.approx(record.metrics["val"]["auc"], abs=1e-3)
