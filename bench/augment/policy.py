"""What an augmentation policy is."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from bench.settings import Settings


class Policy(Protocol):
    """The `_target_` of an augmentation config."""

    def __call__(self, images: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
        """A fresh view of each of (B, H, W, 3) RGB images, drawn from `rng` alone."""


class Unchanged(Settings):
    def __call__(self, images: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
        return images
