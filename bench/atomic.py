"""Folders that appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def atomic_folder(destination: Path, *, replace: bool = False) -> Iterator[Path]:
    """Yield an empty folder that becomes `destination` if the block succeeds.

    Without `replace`, a destination that another process finished first is kept.
    """
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=destination.parent) as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        yield staged
        if replace and destination.exists():
            destination.rename(Path(scratch, "old"))
        try:
            staged.rename(destination)
        except OSError:
            if not destination.is_dir():
                raise
