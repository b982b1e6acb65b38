import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"  # before NumPy and torch load

from bench.__main__ import main

REAL_DATA = os.environ.get("BENCH_DATA")
TINY = ["data=rendered", "data.performers=8", "budget=smoke", "device=cpu"]


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch, shared_cache):
    """Each test starts in an empty folder, with no data and no network."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("BENCH_CACHE", str(shared_cache))
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    if not request.node.get_closest_marker("figures"):
        monkeypatch.setattr("bench.figures.gallery.draw_all", lambda *_: None)


@pytest.fixture
def real_data(monkeypatch):
    def use(name):
        if not REAL_DATA or not Path(REAL_DATA, name).is_dir():
            pytest.skip(f"BENCH_DATA does not hold {name}")
        monkeypatch.setenv("BENCH_DATA", REAL_DATA)
        return Path(REAL_DATA, name)

    return use


@pytest.fixture
def bench(capsys):
    """The command line, with its jobs, in this process."""

    def call(*arguments):
        capsys.readouterr()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("BENCH_IN_PROCESS", "1")
            status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return call


def bench_process(*arguments, python_options=()):
    command = [sys.executable, *python_options, "-m", "bench", *map(str, arguments)]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    return Outcome(process.returncode, process.stdout, process.stderr)


def run_folders(root="outputs"):
    return sorted(path.parent for path in Path(root).glob("*/record.json"))


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")
