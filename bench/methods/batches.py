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
        for block in in_order(self.samples, self.batch_size):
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

    @property
    def per_epoch(self) -> int:
        return self.samples // self.batch_size

    def __len__(self) -> int:
        if self.validate_every is None:
            return self.per_epoch
        return min(self.per_epoch, max(1, self.validate_every // self.batch_size))

    def __iter__(self) -> Iterator[Batch]:
        return islice(self._endless, len(self))

    @cached_property
    def _endless(self) -> Iterator[Batch]:
        return (batch for epoch in count() for batch in self.epoch(epoch))

    def epoch(self, number: int) -> Iterator[Batch]:
        rng = np.random.default_rng([self.seed, number])
        order = rng.permutation(self.samples)[: self.per_epoch * self.batch_size]
        for block in order.reshape(self.per_epoch, self.batch_size):
            yield tuple(map(torch.from_numpy, self.draw(block, number, rng)))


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
