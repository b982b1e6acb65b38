"""Small changes of pose and light. No flips: some mudras differ mostly by direction."""

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.settings import Settings

MID_GREY = 128


class Light(Settings):
    """Each change is drawn uniformly, up to its setting either way."""

    rotation: float = Field(ge=0, le=180)
    """Degrees."""
    shift: float = Field(ge=0, le=0.5)
    """A fraction of the side."""
    scale: float = Field(ge=0, le=0.9)
    brightness: float = Field(ge=0, le=1)
    contrast: float = Field(ge=0, le=1)

    def __call__(self, images: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
        count, height, width, _ = images.shape
        limits = np.array(
            [
                self.rotation,
                self.scale,
                self.shift * width,
                self.shift * height,
                self.brightness,
                self.contrast,
            ]
        )
        angles, zooms, rights, downs, gains, contrasts = rng.uniform(-limits, limits, (count, 6)).T
        tones = tone_curves(1 + gains, 1 + contrasts)
        centre = ((width - 1) / 2, (height - 1) / 2)
        views = np.empty_like(images)
        for index, (image, view) in enumerate(zip(images, views, strict=True)):
            matrix = cv2.getRotationMatrix2D(centre, angles[index], 1 + zooms[index])
            matrix[:, 2] += (rights[index], downs[index])
            moved = cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
            cv2.LUT(moved, tones[index], dst=view)
        return views


def tone_curves(gains: NDArray[np.float64], contrasts: NDArray[np.float64]) -> NDArray[np.uint8]:
    """(B, 256) look-up tables that multiply by a gain, then stretch around mid grey."""
    levels = MID_GREY + (np.arange(256) * gains[:, None] - MID_GREY) * contrasts[:, None]
    return np.rint(levels).clip(0, 255).astype(np.uint8)
