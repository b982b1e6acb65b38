"""Files and folders that appear whole or not at all, whatever stops the process."""

import os
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import BinaryIO

from filelock import FileLock

LOCK_FILE = "lock"


@contextmanager
def atomic_folder(destination: Path, *, replace: bool = False) -> Iterator[Path]:
    """Yield an empty folder that becomes `destination` if the block succeeds."""
    with scratch_folder(destination.parent, ".partial-") as scratch:
        staged = scratch / "new"
        staged.mkdir()
        yield staged
        put_in_place(staged, destination, replace=replace)


def put_in_place(staged: Path, destination: Path, *, replace: bool) -> None:
    """Without `replace`, a destination that another process finished first is kept."""
    flush_below(staged)
    old = staged.with_name("old")
    if replace and destination.exists():
        shutil.rmtree(old, ignore_errors=True)
        destination.rename(old)
    try:
        staged.rename(destination)
    except OSError:
        if not destination.is_dir():
            if old.exists():
                old.rename(destination)
            raise


def flush_below(folder: Path) -> None:
    """After a power cut, a renamed file could otherwise be empty."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("ab" if os.name == "nt" else "rb") as file:
            os.fsync(file.fileno())


@contextmanager
def atomic_file(destination: Path) -> Iterator[BinaryIO]:
    """For one writer at a time."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    staged = destination.with_name(f".partial-{destination.name}")
    try:
        with staged.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        staged.replace(destination)
    finally:
        staged.unlink(missing_ok=True)


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A folder that lasts for the block. Those of its kind that a killed process left are removed first."""
    parent.mkdir(parents=True, exist_ok=True)
    # Some cluster file systems lock within one machine only.
    locked_here = f"locked-on-{platform.node()}"
    for other in parent.glob(f"{prefix}*"):
        with suppress(OSError):
            if (other / locked_here).exists() and is_free(other / LOCK_FILE):
                shutil.rmtree(other)
    folder = Path(mkdtemp(prefix=prefix, dir=parent))
    try:
        folder.chmod(parent.stat().st_mode)  # a cluster's workers may run as another user
        with FileLock(folder / LOCK_FILE):
            (folder / locked_here).touch()
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def is_free(lock_file: Path) -> bool:
    try:
        with FileLock(lock_file, blocking=False):
            return True
    except TimeoutError:
        return False
