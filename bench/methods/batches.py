"""Batches straight from the cache. At this cost a sample, loader processes would only add overhead."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench.augment.policy import Policy
from bench.data.cache import Rows, in_order

Batch = tuple[Tensor, Tensor]
"""(B, S, S, 3) uint8 images or (B, F) frozen features, and (B,) class indices."""


class FromPixels(nn.Module):
    def forward(self, images: Tensor) -> Tensor:
        """(B, S, S, 3) uint8 → (B, 3, S, S) float in 0..1, in the channels-last layout."""
        return images.permute(0, 3, 1, 2).float().div_(255)


@dataclass
class ValidationBatches:
    rows: Rows
    labels: NDArray[np.int64]
    batch_size: int

    def __iter__(self) -> Iterator[Batch]:
        for block in in_order(len(self.rows), self.batch_size):
            yield torch.from_numpy(self.rows.stack(block)), torch.from_numpy(self.labels[block])


@dataclass
class TrainingBatches:
    """Each pass gives the batches up to the next validation. They are full, and depend on the seed alone."""

    rows: Rows
    """The samples, or several fixed views of them all, one after the other, which then take turns."""
    labels: NDArray[np.int64]
    batch_size: int
    augment: Policy | None
    seed: int
    validate_every: int | None = None
    """Images, where an epoch is too long to wait."""

    @property
    def per_epoch(self) -> int:
        return len(self.labels) // self.batch_size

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
        samples = len(self.labels)
        rng = np.random.default_rng([self.seed, number])
        order = rng.permutation(samples)[: self.per_epoch * self.batch_size]
        for block in order.reshape(self.per_epoch, self.batch_size):
            views = (block + number) % (len(self.rows) // samples)
            inputs = self.rows.stack(views * samples + block)
            if self.augment:
                inputs = self.augment(inputs, rng)
            yield torch.from_numpy(inputs), torch.from_numpy(self.labels[block])
