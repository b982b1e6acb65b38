"""Decode a source once, into a memory-mapped file keyed by its content."""

import json
import math
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.atomic import atomic_folder
from bench.code_digest import code_digest
from bench.console import progress_bar
from bench.data.dataset import Source
from bench.digest import value_digest
from bench.locations import cache_home

SAMPLES_IN_FLIGHT = 64


@dataclass(frozen=True)
class Rows:
    """Read-only arrays, one a sample, that stay on disk until they are used."""

    values: NDArray[Any]
    starts: NDArray[np.int64]
    shapes: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> NDArray[Any]:
        start, shape = self.starts[index], self.shapes[index].tolist()
        return self.values[start : start + math.prod(shape)].reshape(shape)

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return (self[index] for index in range(len(self)))

    def select(self, indices: NDArray[np.int64]) -> "Rows":
        return replace(self, starts=self.starts[indices], shapes=self.shapes[indices])

    def stack(self, indices: Iterable[int]) -> NDArray[Any]:
        """A fresh array of shape (len(indices), ...), from rows of one shape."""
        return np.stack([self[index] for index in indices])


def in_order(count: int, batch_size: int) -> list[range]:
    return [range(count)[start : start + batch_size] for start in range(0, count, batch_size)]


def cached_rows(source: Source, size: int | None) -> Rows:
    reader = code_digest([__name__, type(source).__module__])
    folder = cache_home() / "arrays" / value_digest([source.digest, size, reader])[:32]
    try:
        return _open(folder)
    except (OSError, ValueError, KeyError):
        with atomic_folder(folder, replace=folder.exists()) as staged:
            _decode(source, size, staged)
        return _open(folder)


def _open(folder: Path) -> Rows:
    index = json.loads((folder / "index.json").read_bytes())
    shapes = np.array(index["shapes"], np.int64)
    lengths = shapes.prod(axis=1)
    # Stating the shape makes a cut-off file an error.
    values = np.memmap(folder / "values.bin", index["dtype"], "r", shape=int(lengths.sum()))
    return Rows(np.asarray(values), lengths.cumsum() - lengths, shapes)


def _decode(source: Source, size: int | None, folder: Path) -> None:
    shapes = []
    with (
        (folder / "values.bin").open("wb") as file,
        ThreadPoolExecutor(os.cpu_count()) as pool,
        progress_bar() as bar,
    ):
        task = bar.add_task("Preparing samples", total=len(source))
        for block in in_order(len(source), SAMPLES_IN_FLIGHT):
            for array in pool.map(lambda index: source.read(index, size), block):
                file.write(array.tobytes())
                shapes.append(array.shape)
            bar.advance(task, len(block))
    (folder / "index.json").write_text(json.dumps({"dtype": array.dtype.str, "shapes": shapes}))
