"""Arrays that are made once, kept in memory-mapped files keyed by content, and shared by all runs."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from bench.atomic import atomic_folder
from bench.code_digest import code_digest
from bench.console import progress_bar
from bench.cores import cores
from bench.data.dataset import Source
from bench.data.streams import in_blocks
from bench.digest import value_digest
from bench.locations import cache_home

SAMPLES_IN_FLIGHT = 64
SAMPLES_IN_A_SHARD = 4096
DAMAGE = (OSError, ValueError, KeyError)

Indices = Sequence[int] | NDArray[np.int64]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Rows:
    """Read-only arrays, one a sample, that take no memory until they are used."""

    length: int
    read: Callable[[int], NDArray[Any]]

    @classmethod
    def held(cls, arrays: Iterable[NDArray[Any]]) -> "Rows":
        """In memory."""
        listed = list(arrays)
        return cls(len(listed), listed.__getitem__)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> NDArray[Any]:
        return self.read(index)

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return map(self.read, range(self.length))

    def select(self, indices: Indices) -> "Rows":
        return Rows(len(indices), lambda position: self.read(indices[position]))

    def stack(self, indices: Iterable[int]) -> NDArray[Any]:
        """A fresh array of shape (len(indices), ...), from rows of one shape."""
        return np.stack([self.read(index) for index in indices])


def in_order(count: int, batch_size: int) -> list[range]:
    return [range(count)[start : start + batch_size] for start in range(0, count, batch_size)]


def evenly_spaced(count: int, at_most: int) -> NDArray[np.int64]:
    return np.arange(0, count, math.ceil(count / at_most) or 1)


def spread_over(count: int, step: int, at_most: int | None) -> NDArray[np.int64]:
    """The frames of a recording to keep: one in `step`, or fewer still, from the first to the last."""
    kept = min(math.ceil(count / step), at_most or count)
    return np.rint(np.linspace(0, count - 1, kept)).astype(np.int64)


def cached_rows(source: Source, size: int | None) -> Rows:
    """All of a source, decoded once for each size."""
    reader = code_digest([__name__, type(source).__module__])
    folder = cache_home() / "arrays" / value_digest([source.digest, size, reader])[:32]
    with suppress(*DAMAGE):
        return _open(folder)
    with _one_at_a_time(folder):
        with suppress(*DAMAGE):
            return _open(folder)
        with atomic_folder(folder, replace=True) as staged:
            _write(decoded(source, size), staged)
        return _open(folder)


def cached_items(
    recipe: str, keys: Sequence[int], compute: Callable[[list[int]], Iterable[NDArray[Any]]]
) -> Rows:
    """One array a key. `compute` is given the positions of the keys that no earlier call has stored.

    Each call adds whole, unchanging shards, so that processes can share them and a kill loses little.
    """
    root = cache_home() / "items" / recipe[:32]
    stored: dict[int, tuple[Rows, int]] = {}
    taken: set[Path] = set()

    def take(shard: Path) -> None:
        rows = _open(shard)
        stored.update({key: (rows, at) for at, key in enumerate(np.load(shard / "keys.npy").tolist())})
        taken.add(shard)

    def absent() -> dict[int, int]:
        for shard in sorted(set(root.glob("shard-*")) - taken):
            with suppress(*DAMAGE, EOFError):
                take(shard)
        return {key: position for position, key in enumerate(keys) if key not in stored}

    if absent():
        with _one_at_a_time(root):
            missing = absent()
            arrays = iter(compute(list(missing.values())) if missing else ())
            for block in in_blocks(missing, SAMPLES_IN_A_SHARD):
                shard = root / f"shard-{value_digest(block)[:16]}"
                with atomic_folder(shard, replace=True) as staged:
                    _write(islice(arrays, len(block)), staged)
                    np.save(staged / "keys.npy", block)
                take(shard)
    places = [stored[key] for key in keys]
    return Rows(len(keys), lambda position: places[position][0][places[position][1]])


def _one_at_a_time(folder: Path) -> FileLock:
    """Jobs that need the same arrays wait for the first of them, and do not repeat its work."""
    return FileLock(folder.with_suffix(".lock"))


def _open(folder: Path) -> Rows:
    index = json.loads((folder / "index.json").read_bytes())
    shapes = index["shapes"]
    bounds = np.cumsum([0, *map(math.prod, shapes)]).tolist()
    # Stating the shape makes a cut-off file an error.
    values = np.asarray(np.memmap(folder / "values.bin", index["dtype"], "r", shape=bounds[-1]))
    return Rows(len(shapes), lambda row: values[bounds[row] : bounds[row + 1]].reshape(shapes[row]))


def _write(arrays: Iterable[NDArray[Any]], folder: Path) -> None:
    shapes = []
    with (folder / "values.bin").open("wb") as file:
        for array in arrays:
            file.write(array.tobytes())
            shapes.append(array.shape)
    (folder / "index.json").write_text(json.dumps({"dtype": array.dtype.str, "shapes": shapes}))


def decoded(source: Source, size: int | None) -> Iterator[NDArray[Any]]:
    return in_threads(lambda index: source.read(index, size), len(source), "Preparing samples")


def in_threads(work: Callable[[int], Value], count: int, description: str) -> Iterator[Value]:
    """In order, with a progress bar."""
    with ThreadPoolExecutor(cores()) as pool, progress_bar() as bar:
        task = bar.add_task(description, total=count)
        for block in in_order(count, max(SAMPLES_IN_FLIGHT, 2 * cores())):
            yield from pool.map(work, block)
            bar.advance(task, len(block))
