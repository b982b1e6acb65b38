"""List and digest the files of a data set, quickly enough to do so before every run."""

import os
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.atomic import atomic_folder
from bench.digest import files_digest, value_digest
from bench.errors import UserError
from bench.locations import cache_home

COARSEST_CLOCK_NS = 2_000_000_000
LITTER = ("__macosx", "thumbs.db", "desktop.ini", "@eadir", "$recycle.bin")


def _refuse(error: OSError) -> None:
    raise UserError(f"Cannot read {error.filename}: {error.strerror}.")


def names_below(root: Path, folder: str = "", on_error: Callable[[OSError], object] = _refuse) -> list[str]:
    """The files in a folder of `root`, at any depth and through links, as sorted paths from `root`.

    None are hidden ones, or those that a file browser leaves.
    """
    names = []
    for parent, children, files in os.walk(root / folder, onerror=on_error, followlinks=True):
        here = Path(parent)
        children[:] = [name for name in children if not _is_litter(name) and not _leads_back(here / name)]
        prefix = "".join(f"{part}/" for part in here.relative_to(root).parts)
        names += [prefix + file for file in files if not _is_litter(file)]
    return sorted(names)


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in LITTER


def _leads_back(folder: Path) -> bool:
    return folder.is_symlink() and any(
        parent.resolve().is_relative_to(folder.resolve()) for parent in folder.parents
    )


def in_counting_order(name: str) -> list[str]:
    """So that take 10 comes after take 9."""
    return [piece.zfill(20) if piece.isdigit() else piece.casefold() for piece in re.split(r"(\d+)", name)]


def content_digest(root: Path, names: Sequence[str]) -> str:
    """`files_digest`, which is remembered for as long as no file's size or times change."""
    stats = (os.stat(os.path.join(root, name)) for name in names)
    states = [(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]
    memo = cache_home() / "digests" / value_digest([str(root.resolve()), list(names), states])[:32]
    if (memo / "digest").is_file():
        return (memo / "digest").read_text()
    # A file that has only just changed could change again within one tick of the clock.
    settled = all(time.time_ns() - max(times) > COARSEST_CLOCK_NS for _, *times in states)
    digest = files_digest(root, names)
    if settled:
        with atomic_folder(memo) as staged:
            (staged / "digest").write_text(digest)
    return digest
