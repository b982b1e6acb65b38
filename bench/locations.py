"""Where shipped files, data sets and derived arrays live."""

import os
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path

RECORDS = Path("reports", "records")
"""In a clone: what the published leaderboard is built from."""


def shipped(folder: Literal["conf", "tasks"]) -> Path:
    """A folder that is inside the package in a wheel, and beside it in a clone."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def data_home() -> Path:
    return _from_environment("BENCH_DATA", "data")


def cache_home() -> Path:
    return _from_environment("BENCH_CACHE", "derived")


def _from_environment(variable: str, default_name: str) -> Path:
    chosen = os.environ.get(variable)
    return Path(chosen).expanduser() if chosen else user_cache_path("gesture-bench") / default_name
