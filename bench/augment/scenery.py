"""Backgrounds and lettering for DMAug, drawn from random numbers. Lengths are fractions of the picture."""

import string

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench.augment.view import WHITE, Matte, Pixels

Size = tuple[int, int]
"""Width and height."""

LETTERS = string.ascii_letters + string.digits + " " * 10
SUBPIXEL_BITS = 4


def stretched(colours: ArrayLike, size: Size) -> Pixels:
    """A small grid of colours, spread smoothly over the picture."""
    return cv2.resize(np.clip(colours, 0.0, WHITE).astype(np.uint8), size)


def fill(picture: Pixels, corners: ArrayLike, colour: NDArray[np.float64]) -> None:
    """Paint a polygon whose (x, y) corners are fractions of the picture."""
    points = np.multiply(corners, picture.shape[1::-1]) * 2**SUBPIXEL_BITS
    cv2.fillPoly(picture, [points.astype(np.int32)], colour.tolist(), cv2.LINE_AA, SUBPIXEL_BITS)


def wall(size: Size, rng: np.random.Generator) -> Pixels:
    """Unevenly lit paint, with doors or pictures on it."""
    paint = rng.uniform(70, 225) + rng.uniform(-45, 45, 3)
    picture = stretched(paint * rng.uniform(0.8, 1.1, (3, 3, 1)), size)
    for _ in range(rng.integers(3)):
        left, top = rng.uniform(-0.2, 0.9, 2)
        right, bottom = left + rng.uniform(0.15, 0.4), top + rng.uniform(0.15, 0.9)
        fill(picture, [(left, top), (right, top), (right, bottom), (left, bottom)], rng.uniform(20, 220, 3))
    return picture


def stage(size: Size, rng: np.random.Generator) -> Pixels:
    """The folds of a curtain, above a floor."""
    folds = rng.uniform(0.35, 1, (1, rng.integers(8, 20), 1))
    light = rng.uniform(0.5, 1.2, (3, 1, 1))
    picture = stretched(rng.uniform(10, 200, 3) * folds * light, size)
    left, right = rng.uniform(0.7, 0.9) + rng.uniform(-0.03, 0.03, 2)
    fill(picture, [(0, left), (1, right), (1, 1), (0, 1)], rng.uniform(30, 130) + rng.uniform(-20, 20, 3))
    return picture


def landscape(size: Size, rng: np.random.Generator) -> Pixels:
    """A cloudy sky behind three ridges, the nearer ones darker."""
    sky = np.array([120, 165, 215]) + rng.uniform(-45, 45, 3)
    picture = stretched(sky + rng.uniform(-15, 45, (6, 4, 1)), size)
    land = np.array([90, 130, 70]) + rng.uniform(-40, 40, 3)
    outline = np.ones((11, 2))
    outline[:, 0] = [*np.linspace(0, 1, 9), 1, 0]
    for distance, level in zip((1.2, 0.9, 0.6), np.sort(rng.uniform(0.25, 0.9, 3)), strict=True):
        outline[:9, 1] = level + rng.uniform(-0.07, 0.07, 9)
        fill(picture, outline, land * distance)
    return picture


def scene(size: Size, rng: np.random.Generator) -> Pixels:
    """One of the three settings that the paper names."""
    return (wall, stage, landscape)[rng.integers(3)](size, rng)


def lettering(size: Size, lines: int, height: float, rng: np.random.Generator) -> tuple[Pixels, Matte]:
    """Ink of one colour, and where it lies: lines of random characters, `height` pixels tall."""
    coverage = np.zeros(size[::-1], np.uint8)
    scale = cv2.getFontScaleFromHeight(cv2.FONT_HERSHEY_SIMPLEX, max(2, round(height)))
    for _ in range(lines):
        text = "".join(LETTERS[index] for index in rng.integers(len(LETTERS), size=10))
        origin = int(rng.uniform(-0.2, 0.5) * size[0]), int(rng.uniform(0.1, 1) * size[1])
        cv2.putText(coverage, text, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, WHITE, lineType=cv2.LINE_AA)
    return stretched(rng.uniform(0, WHITE, (1, 1, 3)), size), coverage / np.float32(WHITE)
