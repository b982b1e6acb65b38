"""Gaussian and salt-and-pepper noise: GAMNet's equations 10 and 11."""

from statistics import NormalDist
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from bench.augment.chance import Level, OneOf, Option, Range
from bench.augment.view import WHITE, Pixels, View

NORMAL_QUANTILES = np.array([NormalDist().inv_cdf((byte + 0.5) / 256) for byte in range(256)])

Density = Annotated[float, Field(ge=0, le=0.5)]
"""A probability for each pixel."""


def random_bytes(image: Pixels, rng: np.random.Generator) -> Pixels:
    """One for each value of `image`. Indexing `NORMAL_QUANTILES`, they are nine times as fast as normals."""
    words = rng.integers(2**64, size=image.size // 8 + 1, dtype=np.uint64)
    return words.view(np.uint8)[: image.size].reshape(image.shape)


def gaussian_noise(image: Pixels, sigma: float, rng: np.random.Generator) -> Pixels:
    """Equation 10."""
    noise = cv2.LUT(random_bytes(image, rng), np.rint(sigma * NORMAL_QUANTILES).astype(np.int16))
    return cv2.add(image, noise, dtype=cv2.CV_8U)


def salt_and_pepper(image: Pixels, salt: float, pepper: float, rng: np.random.Generator) -> Pixels:
    """Equation 11."""
    draws = rng.random(image.shape[:2], np.float32).ravel()
    pixels = image.reshape(draws.size, -1).copy()
    pixels[np.flatnonzero(draws < salt)] = WHITE
    pixels[np.flatnonzero(draws >= 1 - pepper)] = 0
    return pixels.reshape(image.shape)


class GaussianNoise(Option):
    sigma: Range[Level]

    def apply(self, view: View, rng: np.random.Generator) -> View:
        return view.repainted(gaussian_noise, rng.uniform(*self.sigma), rng)


class SaltAndPepper(Option):
    salt: Range[Density]
    pepper: Range[Density]

    def apply(self, view: View, rng: np.random.Generator) -> View:
        return view.repainted(salt_and_pepper, rng.uniform(*self.salt), rng.uniform(*self.pepper), rng)


class Noise(OneOf):
    gaussian: GaussianNoise
    salt_and_pepper: SaltAndPepper
