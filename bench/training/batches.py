"""Batches straight from the cache. At this cost a sample, loader processes would only add overhead."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench.augment.policy import Policy
from bench.data.cache import Rows, in_order

Arrays = tuple[NDArray[Any], ...]
Batch = tuple[Tensor, ...]
"""What the network takes, and then the targets. Each has the samples as its first dimension."""
Draw = Callable[[NDArray[np.int64], int, np.random.Generator], Arrays]
"""From samples' positions and the epoch's number to a batch."""


class FromPixels(nn.Module):
    def forward(self, images: Tensor) -> Tensor:
        """(B, H, W, C) uint8 → (B, C, H, W) float in 0..1, in the channels-last layout."""
        return images.permute(0, 3, 1, 2).float().div_(255)


@dataclass
class BatchesInOrder:
    samples: int
    batch_size: int
    read: Callable[[range], Arrays]

    def __iter__(self) -> Iterator[Batch]:
        return self.share(0, 1)

    def share(self, rank: int, processes: int) -> Iterator[Batch]:
        """Between them, the processes meet each sample once."""
        for block in in_order(self.samples, self.batch_size)[rank::processes]:
            yield tuple(map(torch.from_numpy, self.read(block)))


@dataclass
class TrainingBatches:
    """Each pass gives the batches up to the next validation. They are full, and depend on the seed alone."""

    samples: int
    batch_size: int
    draw: Draw
    seed: int
    validate_every: int | None = None
    """Samples, where an epoch is too long to wait."""
    drawn: int = 0
    """Batches. Where a training is resumed, it starts above zero."""
    rank: int = 0
    processes: int = 1
    """Each draws its own part of every batch."""

    @property
    def per_epoch(self) -> int:
        return self.samples // self.batch_size

    def __len__(self) -> int:
        if self.validate_every is None:
            return self.per_epoch
        return min(self.per_epoch, max(1, self.validate_every // self.batch_size))

    def __iter__(self) -> Iterator[Batch]:
        for batch in islice(self._endless, len(self) - self.drawn % len(self)):
            self.drawn += 1
            yield batch

    @cached_property
    def _endless(self) -> Iterator[Batch]:
        # The first epoch's earlier batches are drawn again, which brings its generator to where it was.
        first, earlier = divmod(self.drawn, self.per_epoch)
        return islice((batch for epoch in count(first) for batch in self.epoch(epoch)), earlier, None)

    def epoch(self, number: int) -> Iterator[Batch]:
        rng = np.random.default_rng([self.seed, number])
        order = rng.permutation(self.samples)[: self.per_epoch * self.batch_size]
        if self.rank:
            rng = np.random.default_rng([self.seed, number, self.rank])
        for block in order.reshape(self.per_epoch, self.batch_size):
            yield tuple(map(torch.from_numpy, self.draw(block[self.rank :: self.processes], number, rng)))


@dataclass(frozen=True)
class LabelledRows:
    """The `Draw` of an image classifier."""

    rows: Rows
    """The samples, or several fixed views of them all, one after the other, which then take turns."""
    labels: NDArray[np.int64]
    augment: Policy | None = None

    @property
    def views(self) -> int:
        return len(self.rows) // len(self.labels)

    def __call__(self, block: NDArray[np.int64], epoch: int, rng: np.random.Generator) -> Arrays:
        inputs = self.rows.stack((block + epoch) % self.views * len(self.labels) + block)
        return self.augment(inputs, rng) if self.augment else inputs, self.labels[block]
