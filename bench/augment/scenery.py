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
UNIT_GAIN = 128
"""Gains are bytes, so that OpenCV can stretch and multiply them. This one changes nothing."""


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


def any_colour(rng: np.random.Generator) -> NDArray[np.float64]:
    """Often that of wood, clay or cream paint, which a rule on colour would take for skin."""
    level, kind = rng.uniform(15, 255), rng.random()
    if kind < 0.4:
        return level * np.cumprod([1, rng.uniform(0.55, 0.95), rng.uniform(0.4, 0.95)])
    return level * rng.uniform(0.85 if kind < 0.75 else 0.2, 1, 3)


def texture(size: Size, rng: np.random.Generator) -> Pixels:
    """Two colours mixed by noise, which may be stretched into grain or folds, or hardened into a print."""
    rows, columns = np.exp(rng.uniform(0.7, 4.2, 2)).astype(int)
    share = cv2.resize(rng.random((rows, columns), np.float32), size, interpolation=cv2.INTER_CUBIC)
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), rng.uniform(0, 360) * rng.integers(2), 1)
    share = cv2.warpAffine(share, turn, size, borderMode=cv2.BORDER_REFLECT)
    hardness = np.exp(rng.uniform(-1.5, 2.5))
    levels = ((np.linspace(0, 1, WHITE + 1) - 0.5) * hardness + 0.5).clip(0, 1)[:, None, None]
    first = any_colour(rng)
    second = first * rng.uniform(0.2, 0.9) if rng.random() < 0.5 else any_colour(rng)
    palette = (levels * first + (1 - levels) * second).astype(np.uint8)
    return cv2.applyColorMap(cv2.convertScaleAbs(share, alpha=WHITE), palette)


def busy_scene(size: Size, rng: np.random.Generator) -> Pixels:
    """Textured panels and plain objects of all sizes, one over another."""
    picture = scene(size, rng) if rng.random() < 0.2 else texture(size, rng)
    for _ in range(rng.integers(3)):
        panel = np.zeros(size[::-1], np.uint8)
        fill(panel, _outline(rng.uniform(0.2, 0.8), rng), np.array([WHITE], np.float64))
        cv2.copyTo(texture(size, rng), panel, picture)
    for reach in -np.sort(-np.exp(rng.uniform(-4, -1, int(np.exp(rng.uniform(0, 4))) - 1))):
        fill(picture, _outline(reach, rng), any_colour(rng))
    return picture


def blotches(size: Size, rng: np.random.Generator) -> Pixels:
    """Gains for a few small reddish, dark or golden patches."""
    gains = np.full((*size[::-1], 3), UNIT_GAIN, np.uint8)
    colour = np.array([(140, 45, 45), (70, 50, 45), (170, 160, 90)][rng.integers(3)], np.float64)
    for reach in rng.uniform(0.01, 0.06, 24):
        fill(gains, _outline(reach, rng), colour)
    return gains


def _outline(reach: float, rng: np.random.Generator) -> NDArray[np.float64]:
    """The corners of a box or an oval, anywhere and at any angle."""
    corners = 4 if rng.random() < 0.7 else 12
    angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    shape = reach * (np.cos(angles) + 1j * np.sin(angles) * np.exp(rng.uniform(-2, 1)))
    points = shape * np.exp(1j * rng.uniform(0, np.pi) * rng.integers(2)) + complex(*rng.random(2))
    return np.column_stack([points.real, points.imag])
