"""List and digest the files of a data set, quickly enough to do so before every run."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from bench.atomic import atomic_folder
from bench.digest import files_digest, value_digest
from bench.locations import cache_home

COARSEST_CLOCK_NS = 2_000_000_000


def names_below(root: Path, folder: str = "") -> list[str]:
    """The files in a folder of `root`, at any depth, as sorted paths from `root`. None are hidden ones."""
    names = []
    for parent, children, files in os.walk(root / folder, followlinks=True):
        children[:] = [child for child in children if not child.startswith(".") and child != "__MACOSX"]
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(root).parts)
        names += [prefix + file for file in files if not file.startswith(".")]
    return sorted(names)


def content_digest(root: Path, names: Sequence[str]) -> str:
    """`files_digest`, which is remembered for as long as no file's size or times change."""
    stats = (os.stat(f"{root}/{name}") for name in names)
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
