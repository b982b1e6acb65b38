"""Gaussian, median and bilateral blur: GAMNet's equations 8 and 9."""

from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from bench.augment.chance import Level, OneOf, Option, Range
from bench.augment.view import Pixels, View

Reach = Annotated[float, Field(gt=0, le=0.1)]
"""A fraction of the side."""


def gaussian_blur(image: Pixels, sigma: float) -> Pixels:
    """Equation 8, with `sigma` in pixels."""
    return cv2.GaussianBlur(image, (0, 0), sigma)


def median_blur(image: Pixels, radius: int) -> Pixels:
    """Equation 9, over a square."""
    return cv2.medianBlur(image, 2 * radius + 1)


def bilateral_blur(image: Pixels, radius: float, colour_sigma: float) -> Pixels:
    """A Gaussian blur that spares edges. The paper names it, and gives no equation."""
    return cv2.bilateralFilter(image, 2 * max(1, round(radius)) + 1, colour_sigma, radius)


class GaussianBlur(Option):
    sigma: Range[Reach]

    def apply(self, view: View, rng: np.random.Generator) -> View:
        return view.repainted(gaussian_blur, rng.uniform(*self.sigma) * view.side)


class MedianBlur(Option):
    radius: Range[Reach]

    def apply(self, view: View, rng: np.random.Generator) -> View:
        return view.repainted(median_blur, round(rng.uniform(*self.radius) * view.side))


class BilateralBlur(Option):
    radius: Range[Reach]
    colour_sigma: Range[Level]

    def apply(self, view: View, rng: np.random.Generator) -> View:
        radius = rng.uniform(*self.radius) * view.side
        return view.repainted(bilateral_blur, radius, rng.uniform(*self.colour_sigma))


class Blur(OneOf):
    gaussian: GaussianBlur
    median: MedianBlur
    bilateral: BilateralBlur
