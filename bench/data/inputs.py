"""What a method is shown of some samples: their arrays, and neither labels, names nor groups."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.code_digest import code_digest
from bench.data.cache import Indices, Rows, cached_items, cached_rows
from bench.data.dataset import Source
from bench.data.frames import Frames
from bench.data.images import resized
from bench.digest import value_digest
from bench.settings import Component


@dataclass(frozen=True)
class Views:
    """Which augmented copy stands for each sample. Copy 0 is the sample itself."""

    numbers: NDArray[np.int64]
    augmentation: Component


@dataclass(frozen=True)
class _InMemory:
    pictures: Sequence[NDArray[np.uint8]]

    @cached_property
    def digest(self) -> str:
        return value_digest([hashlib.sha256(picture.tobytes()).hexdigest() for picture in self.pictures])

    def __len__(self) -> int:
        return len(self.pictures)

    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        array = self.pictures[index]
        return (
            np.stack([resized(frame, size) for frame in array]) if array.ndim == 4 else resized(array, size)
        )


@dataclass(frozen=True, eq=False)
class Inputs:
    _source: Source
    _indices: NDArray[np.int64]
    _views: Views | None = None
    recurring: bool = False
    """Whether other runs will meet these samples, so that what is computed from them is worth keeping."""
    _reads_directly: bool = False
    """Whether to read the source itself, and make no cache of it."""

    @classmethod
    def of(cls, pictures: Sequence[NDArray[np.uint8]]) -> "Inputs":
        """Pictures or clips that are already in memory. Nothing about them is written to the cache."""
        return cls.new(_InMemory(pictures))

    @classmethod
    def new(cls, source: Source) -> "Inputs":
        """Samples that no run has met."""
        return cls(source, np.arange(len(source)), _reads_directly=True)

    def __len__(self) -> int:
        return len(self._indices)

    def as_new(self) -> "Inputs":
        """The same samples as if never met: nothing that was worked out for them is looked up."""
        return replace(self, recurring=False, _reads_directly=True)

    def uncached(self, size: int | None = None) -> Rows:
        """The samples themselves, decoded each time that one is read."""
        return Rows(len(self), lambda position: self._source.read(int(self._indices[position]), size))

    def arrays(self, size: int | None = None) -> Rows:
        """Each sample as `Source.read` gives it, decoded once for all runs. Copies are drawn when read."""
        rows = (
            self.uncached(size)
            if self._reads_directly
            else cached_rows(self._source, size).select(self._indices)
        )
        if self._views is None:
            return rows
        augment, numbers = self._views.augmentation.build(), self._views.numbers

        def draw(position: int) -> NDArray[Any]:
            if numbers[position] == 0:
                return rows[position]
            # No run's seed enters, so a copy is the same picture in every run.
            rng = np.random.default_rng([self._indices[position], numbers[position]])
            copy: NDArray[Any] = augment(rows.stack([position]), rng)[0]
            return copy

        return Rows(len(rows), draw)

    def select(self, positions: Indices) -> "Inputs":
        views = self._views and replace(self._views, numbers=self._views.numbers[positions])
        return replace(self, _indices=self._indices[positions], _views=views)

    def preprocessed(self, preprocess: Component | None) -> "Inputs":
        """The same samples, changed before they are resized, cached or copied."""
        if preprocess is None:
            return self
        return replace(self, _source=preprocess.build().applied_to(self._source))

    def frames(self, size: int, step: int, at_most: int | None) -> tuple["Inputs", NDArray[np.int64]]:
        """Some frames of each clip or recording, as pictures, and how many each sample gave."""
        if self._reads_directly:
            recordings, numbers = Rows.held(self.uncached(size)), np.arange(len(self))
        else:
            recordings, numbers = cached_rows(self._source, size), self._indices
        source = Frames(self._source, recordings, size, step, at_most)
        own = [source.indices_of(number) for number in numbers.tolist()]
        indices = np.concatenate([np.empty(0, np.int64), *own])
        counts = np.array([len(frames) for frames in own], np.int64)
        return Inputs(source, indices, recurring=self.recurring, _reads_directly=True), counts

    def copies(self, augmentation: Component, count: int) -> "Inputs":
        """Copy 1 of every sample, then copy 2, and so on to `count`."""
        assert self._views is None
        numbers = np.repeat(np.arange(1, count + 1), len(self))
        return replace(self, _indices=np.tile(self._indices, count), _views=Views(numbers, augmentation))

    def computed(self, recipe: object, compute: Callable[["Inputs"], Iterable[NDArray[Any]]]) -> Rows:
        """What `compute` gives for each sample, worked out once for all runs.

        `recipe` holds, as JSON values, everything but the samples that the result depends on.
        """
        if not self.recurring:
            return Rows.held(compute(self))
        keys, drawn_by, code = self._indices, None, [__name__, type(self._source).__module__]
        if self._views is not None:
            keys = keys + self._views.numbers * len(self._source)
            drawn_by = self._views.augmentation.model_dump(mode="json")
            code.append(self._views.augmentation.target)
        digest = value_digest([recipe, self._source.digest, drawn_by, code_digest(code)])
        return cached_items(digest, keys.tolist(), lambda positions: compute(self.select(positions)))
