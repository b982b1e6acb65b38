"""Brightness, contrast and gamma: GAMNet's equations 5 to 7.

They work on the 256 levels, not on the pixels, and so become one look-up table that is rounded once.
"""

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.augment.chance import Level, Share, either_way
from bench.augment.policy import Augmentation
from bench.augment.view import WHITE, View

Levels = NDArray[np.float64]

MID_GREY = 128
ALL_LEVELS = np.arange(WHITE + 1, dtype=np.float64)


def brightness(levels: Levels, adjustment: float, control: float = 0) -> Levels:
    """Equation 5."""
    return levels * (1 + adjustment) + control


def contrast(levels: Levels, alpha: float) -> Levels:
    """Equation 6."""
    return MID_GREY + (levels - MID_GREY) * alpha


def gamma_correction(levels: Levels, gamma: float) -> Levels:
    """Equation 7. A negative level has no real power, so it counts as black."""
    return WHITE * (np.maximum(levels, 0.0) / WHITE) ** (1 / gamma)


def relit(view: View, levels: Levels) -> View:
    """Give each pixel of value v the value `levels[v]`."""
    table = np.rint(levels).clip(0, WHITE).astype(np.uint8)
    return view.repainted(cv2.LUT, table)


class Lighting(Augmentation):
    """Each change is drawn uniformly, up to its setting either way."""

    probability: Share
    brightness: Share
    """The paper's adj."""
    offset: Level
    """The paper's ctrl."""
    contrast: Share
    """How far the paper's alpha lies from 1."""
    gamma: float = Field(ge=1, le=10)
    """A factor. Its logarithm is uniform, so that darker and lighter are equally likely."""

    def apply(self, view: View, rng: np.random.Generator) -> View:
        if rng.random() >= self.probability:
            return view
        levels = brightness(ALL_LEVELS, either_way(self.brightness, rng), either_way(self.offset, rng))
        levels = contrast(levels, 1 + either_way(self.contrast, rng))
        return relit(view, gamma_correction(levels, self.gamma ** either_way(1, rng)))
