import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from conftest import TINY, run_folders

PLUGINS = Path(__file__).parent / "plugins"
FAULTY = [*TINY, "--config-dir", str(PLUGINS), "model=faulty", "precision=fp32", "checkpoint_every=0"]
STEPS = 20


def steps():
    """Each training step so far, as its process, batch size and threads."""
    return [tuple(map(int, line.split())) for line in Path("steps.log").read_text().splitlines()]


def predictions(root="outputs"):
    return {folder.name: (folder / "predictions.csv").read_text() for folder in run_folders(root)}


def wait_until(is_so):
    deadline = time.monotonic() + 240
    while not is_so():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def hanging_worker():
    wait_until(lambda: Path("hanging").exists() and Path("hanging").read_text())
    return psutil.Process(int(Path("hanging").read_text()))


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def started(*arguments, log="command.log"):
    # A test runner in the background ignores Ctrl-C, and its children would too.
    start = "import runpy, signal; signal.signal(2, signal.default_int_handler); "
    start += "runpy.run_module('bench', run_name='__main__')"
    with open(log, "w") as file:
        process = subprocess.Popen([sys.executable, "-c", start, *arguments], stdout=file, stderr=file)
        try:
            yield process
        finally:
            process.kill()
            process.wait()
