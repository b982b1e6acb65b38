import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import TINY, bench_process, run_folders, write

import bench as package
from bench.code_digest import code_digest
from bench.experiment.compose import Composer
from bench.experiment.plan import Planner
from bench.locations import shipped

USER_NETWORK = """
from torch import nn

from my_layers import HIDDEN


class Net(nn.Sequential):
    def __init__(self, num_classes, image_size, dropout):
        flat = 3 * image_size**2
        layers = nn.Linear(flat, HIDDEN), nn.Dropout(dropout), nn.Linear(HIDDEN, num_classes)
        super().__init__(nn.Flatten(), *layers)
"""
USER_CONFIG = "defaults: [base/network, _self_]\nname: mine\nnetwork: {_target_: my_net.Net, dropout: 0.1}"


def identity(*overrides):
    [job] = Planner(Composer()).plan([*TINY, *overrides], multirun=False).jobs
    return job.id


@pytest.mark.parametrize(
    "override",
    [
        "seed=1",
        "split.seed=1",
        "data.seed=1",
        "optimizer.lr=0.5",
        "augmentation.shift=0",
        "model.network.gam.sigma=0",
        "model.budgets.smoke.images_seen=64",
        "precision=fp32",
    ],
)
def test_what_can_change_a_result_changes_the_identity(override):
    assert identity(override) != identity()


@pytest.mark.parametrize(
    "override", ["output_dir=elsewhere", "force=true", "model.budgets.paper.epochs=3", "model.description=x"]
)
def test_what_cannot_does_not(override):
    assert identity(override) == identity()


def test_only_the_code_that_a_run_uses_counts():
    shutil.copytree(Path(package.__file__).parent, "bench")
    shutil.copytree(shipped("conf"), "conf")
    script = "import test_run_identity; print(test_run_identity.identity())"

    def identity_after_editing(name):
        with Path("bench", name).open("a") as file:
            file.write("\nEDITED = True\n")
        code = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); {script}"
        return subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout.strip()

    seen = [identity()]
    for unused in ("report/boards.py", "networks/backbone.py"):
        assert identity_after_editing(unused) == seen[0]
    for used in ("networks/trunk.py", "training/loop.py", "evaluation/metrics.py", "data/hand/mudras.py"):
        seen.append(identity_after_editing(used))
    assert len(set(seen)) == 5


def test_relative_and_nested_imports_count():
    write("own_package/__init__.py", "")
    write("own_package/net.py", "def build():\n    from .parts import layer")
    write("own_package/parts/layer.py", "WIDTH = 1")
    sys.path.append(str(Path.cwd()))
    before = code_digest(["own_package.net.build"])
    write("own_package/parts/layer.py", "WIDTH = 2")
    assert code_digest(["own_package.net.build"]) != before


def test_a_users_model_is_reused_until_a_file_that_it_imports_changes():
    write("mine/model/mine.yaml", USER_CONFIG)
    write("mine/my_net.py", USER_NETWORK)
    write("my_layers.py", "HIDDEN = 8")
    command = [*TINY, "model=mine", "--config-dir", "mine"]
    assert bench_process(*command).status == 0

    again = bench_process(*command, python_options=["-X", "importtime"])
    assert "Reused" in again.out
    assert "torch" not in again.err.split()

    write("my_layers.py", "HIDDEN = 16")
    changed = bench_process(*command)
    assert (changed.status, "Reused" in changed.out, len(run_folders())) == (0, False, 2)
