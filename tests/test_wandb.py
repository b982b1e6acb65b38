"""Real offline W&B runs, read back from their files."""

import json
import socket
import struct
from pathlib import Path

import pytest
from conftest import bench_process, run_folders, write
from sweeps import FAULTY
from wandb.proto.wandb_internal_pb2 import Record

from bench.experiment.record import read_record

BLOCK, HEADER = 32768, 7


@pytest.fixture(autouse=True)
def unreachable_server(monkeypatch, tmp_path):
    """A port of our own that refuses connections, and no key."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        monkeypatch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{port.getsockname()[1]}")
        monkeypatch.setenv("HOME", str(tmp_path))
        for name in ("WANDB_API_KEY", "WANDB_MODE", "NETRC"):
            monkeypatch.delenv(name, raising=False)
        yield


def messages(path):
    """A .wandb file is a LevelDB log of protocol buffers."""
    data, at, message = path.read_bytes(), HEADER, b""
    while at + HEADER <= len(data):
        if BLOCK - at % BLOCK < HEADER:
            at += BLOCK - at % BLOCK
            continue
        length, kind = struct.unpack_from("<HB", data, at + 4)
        message, at = message + data[at + HEADER : at + HEADER + length], at + HEADER + length
        if kind in (1, 4):
            yield Record.FromString(message)
            message = b""


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def logged_runs():
    runs = []
    for path in sorted(Path("outputs/wandb").glob("offline-run-*/*.wandb")):
        by_kind = {}
        for message in messages(path):
            kind = message.WhichOneof("record_type")
            by_kind.setdefault(kind, []).append(getattr(message, kind))
        runs.append(
            {
                "run": by_kind["run"][0],
                "exit": by_kind["exit"][0].exit_code,
                "rows": [values(row.item) for row in by_kind.get("history", ())],
                "summary": values(item for own in by_kind["summary"] for item in own.update),
                "pictures": list(path.parent.rglob("*.png")),
            }
        )
    return runs


def test_each_job_is_one_run_with_its_curves_and_true_state():
    write("kill", "")
    outcome = bench_process("-m", *FAULTY, "model.network.fault=none,kill", "logger=wandb")
    assert (outcome.status, "logs offline" in outcome.err) == (1, True), outcome.err
    [folder], (good, killed) = run_folders(), sorted(logged_runs(), key=lambda run: run["exit"])
    record = read_record(folder)
    assert (good["exit"], killed["exit"], killed["summary"]["failure"]) == (0, 1, "killed")
    assert good["run"].run_group == killed["run"].run_group != ""
    assert good["run"].display_name == folder.name
    assert values(good["run"].config.update)["optimizer"] == record.config["optimizer"]
    curve = [row["val_loss"] for row in good["rows"] if "val_loss" in row]
    assert curve == [row["val_loss"] for row in record.fits[0].history]
    assert [row["val_loss"] for row in killed["rows"]] == curve[:1]
    assert good["summary"]["test/accuracy"] == record.metrics["test"]["accuracy"]
    [table] = Path("outputs/wandb").glob("offline-run-*/files/media/table/confusion*")
    assert sum(count for *_, count in json.loads(table.read_text())["data"]) == record.split.samples["test"]
    assert (good["pictures"], (folder / "figures/contact-sheet.png").is_file()) == ([], True)


def test_a_finished_run_is_logged_once_offline_without_a_network_and_with_images_if_asked(bench, monkeypatch):
    first = bench(*FAULTY)
    assert first.status == 0, first.err
    monkeypatch.setenv("WANDB_API_KEY", "0" * 40)
    [folder] = run_folders()
    bench_process(*FAULTY)  # it draws the figures
    for _ in range(2):
        outcome = bench_process(*FAULTY, "logger=wandb", "wandb.images=true")
        assert (outcome.status, "Reused" in outcome.out) == (0, True)
    [run] = logged_runs()
    assert (run["exit"], len(run["pictures"])) == (0, len(list((folder / "figures").iterdir())))
    assert sum("val_loss" in row for row in run["rows"]) == len(read_record(folder).fits[0].history)
