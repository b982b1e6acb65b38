"""Hands of any size and colour before busy backgrounds, so that a segmenter works beyond its own photos."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.augment.background import around_the_hand, over
from bench.augment.blur import Blur
from bench.augment.chance import Range, Share, either_way
from bench.augment.geometry import Geometry, rotation
from bench.augment.lighting import Lighting
from bench.augment.noise import Noise
from bench.augment.scenery import UNIT_GAIN, Size, blotches, busy_scene, stretched
from bench.augment.view import Matrix, Matte, Pixels, View

WIDEST_ARM = 0.35
"""A share of the picture's side."""


class Clutter(Geometry):
    shrink: Range[Share]
    """A further factor on the size. Its logarithm is uniform."""
    background: Share
    """The probability of a new one. So are the next two."""
    no_hand: Share
    dye: Share
    """Patches of colour on the hand, as of henna, rings and bangles."""
    skin_gain: Range[float]
    tint: float = Field(ge=0, le=1)
    """How far the gain of each colour may stray, for the skin and again for the whole picture."""
    lighting: Lighting
    blur: Blur
    noise: Noise

    def draw_matrix(self, width: int, height: int, rng: np.random.Generator) -> Matrix:
        factor = math.exp(rng.uniform(*np.log(np.maximum(self.shrink, 0.01))))
        return super().draw_matrix(width, height, rng) @ rotation(width, height, 0, factor)

    def apply(self, view: View, rng: np.random.Generator) -> View:
        is_replaced, is_empty, is_dyed = rng.random(3) < (self.background, self.no_hand, self.dye)
        size, scenery = view.size, rng.spawn(1)[0]
        if any(map(_would_smear, view.masks)):
            view, is_replaced = View(view.frames, [np.pad(mask[1:-1, 1:-1], 1) for mask in view.masks]), True
        view = super().apply(view, rng)
        backdrop = busy_scene(size, scenery) if is_replaced or is_empty else None
        skin = self._gains(size, rng.uniform(*self.skin_gain), rng)
        stains = blotches(size, rng) if is_dyed else None

        def repaint(frame: Pixels, matte: Matte) -> Pixels:
            hand = _times(frame, skin)
            if stains is not None:
                hand = _times(hand, stains)
            # The true mask's edge holds some of the old background, which would give the hand away.
            inner = np.minimum(matte, cv2.blur(matte, (3, 3)))
            return over(hand, inner, frame if backdrop is None else backdrop)

        if is_empty and view.masks and backdrop is not None:  # without masks, a label says there is a hand
            view = View([backdrop] * len(view.frames), [np.zeros_like(mask) for mask in view.masks])
        else:
            view = around_the_hand(view, repaint)
        view = view.repainted(_times, self._gains(size, math.exp(either_way(0.5, rng)), rng))
        for family in (self.lighting, self.blur, self.noise):
            view = family.apply(view, rng)
        return view

    def _gains(self, size: Size, gain: float, rng: np.random.Generator) -> Pixels:
        """A tinted light that is uneven across the picture."""
        tint = 1 + self.tint * rng.uniform(-1, 1, 3)
        return stretched(UNIT_GAIN * gain * tint * rng.uniform(0.7, 1.25, (3, 3, 1)), size)


def _would_smear(mask: NDArray[np.bool_]) -> bool:
    """Whether repeating the border would draw a slab of skin, where it otherwise lengthens an arm."""
    edges = mask[0], mask[-1], mask[:, 0], mask[:, -1]
    return any(edge[0] or edge[-1] or edge.mean() > WIDEST_ARM for edge in edges)


def _times(picture: Pixels, gains: Pixels) -> Pixels:
    return cv2.multiply(picture, gains, scale=1 / UNIT_GAIN)
