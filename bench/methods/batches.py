"""Batches straight from the cache. At this cost a sample, loader processes would only add overhead."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench.augment.policy import Policy
from bench.data.cache import Rows, in_order

Batch = tuple[Tensor, Tensor]
"""(B, S, S, 3) uint8 images, and (B,) class indices."""


def network_input(images: Tensor) -> Tensor:
    """(B, S, S, 3) uint8 → (B, 3, S, S) float in 0..1, in the channels-last layout."""
    return images.permute(0, 3, 1, 2).float().div_(255)


@dataclass
class ValidationBatches:
    images: Rows
    labels: NDArray[np.int64]
    batch_size: int

    def __iter__(self) -> Iterator[Batch]:
        for block in in_order(len(self.images), self.batch_size):
            yield torch.from_numpy(self.images.stack(block)), torch.from_numpy(self.labels[block])


@dataclass
class TrainingBatches:
    """Full batches only. Order and views depend on the seed and the epoch alone."""

    images: Rows
    labels: NDArray[np.int64]
    batch_size: int
    augment: Policy
    seed: int
    epoch: int = 0

    def __len__(self) -> int:
        return len(self.images) // self.batch_size

    def __iter__(self) -> Iterator[Batch]:
        rng = np.random.default_rng([self.seed, self.epoch])
        order = rng.permutation(len(self.images))[: len(self) * self.batch_size]
        for block in order.reshape(len(self), self.batch_size):
            views = self.augment(self.images.stack(block), rng)
            yield torch.from_numpy(views), torch.from_numpy(self.labels[block])
