"""The visible surface of the flesh: a z-buffer with soft unions inside each part."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .blurring import blur_within
from .flesh import Capsule, Part
from .geometry import Floats, Z

NOTHING = -1
FAR = -400.0  # the height given to the background, in mm

# A capsule's pull on its neighbours fades out where (distance / radius)² reaches 1 + _REACH.
_REACH = 0.35
# Keeps exp() within the normal range of float32.
_MAX_EXPONENT = 75.0

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Canvas:
    """A square grid of pixels across the view frame."""

    xs: Floats  # (n,) mm at each column's centre, rising
    ys: Floats  # (n,) mm at each row's centre, falling

    @property
    def pitch(self) -> float:
        """Millimetres per pixel."""
        return float(self.xs[-1] - self.xs[0]) / (len(self.xs) - 1)


@dataclass(frozen=True)
class Surface:
    canvas: Canvas
    height: Floats  # (n, n) mm towards the camera
    part: NDArray[np.int8]  # (n, n) index of the part in front, or NOTHING


def rasterise(parts: list[Part], canvas: Canvas) -> Surface:
    shape = len(canvas.ys), len(canvas.xs)
    height = np.full(shape, FAR, np.float32)
    owner = np.full(shape, NOTHING, np.int8)
    for number, part in enumerate(parts):
        window, part_height = _melt(part, canvas)
        in_front = part_height > height[window]
        np.copyto(height[window], part_height, where=in_front)
        owner[window][in_front] = number
    return Surface(canvas, height, owner)


def _melt(part: Part, canvas: Canvas) -> tuple[Window, Floats]:
    """The log-sum-exp of the capsules' heights, which fills the hollows between them as flesh does."""
    window = _window(part.capsules, canvas)
    patch = Canvas(canvas.xs[window[1]], canvas.ys[window[0]])
    cover = np.zeros((len(patch.ys), len(patch.xs)), np.float32)
    mass = np.zeros_like(cover)
    level = float(part.capsules[1].start[Z])
    for capsule in part.capsules:
        rows, columns = _window([capsule], patch)
        height, inside = _trace(capsule, patch.xs[None, columns], patch.ys[rows, None])
        weight = np.square((inside / _REACH + 1).clip(0, 1))
        cover[rows, columns] += weight
        exponent = ((height - level) / part.softness).clip(-_MAX_EXPONENT, _MAX_EXPONENT)
        mass[rows, columns] += weight * np.exp(exponent)
    solid = cover >= 1
    height = level + part.softness * np.log(np.where(solid, mass, 1))
    if part.slack and solid.any():
        # Skin drapes over the seams that remain. The limit keeps true steps, as from palm to forearm.
        draped = blur_within(height, solid, part.slack / canvas.pitch)
        height += (draped - height).clip(-part.softness, part.softness)
    return window, np.where(solid, height, FAR)


def _window(capsules: list[Capsule], canvas: Canvas) -> Window:
    """The rows and columns that the capsules can reach."""
    balls = [
        (float(centre[0]), float(centre[1]), float(radius) * math.sqrt(1 + _REACH))
        for capsule in capsules
        for centre, radius in ((capsule.start, capsule.start_radius), (capsule.end, capsule.end_radius))
    ]
    columns = canvas.xs.searchsorted((min(x - r for x, _, r in balls), max(x + r for x, _, r in balls)))
    rows = (-canvas.ys).searchsorted((min(-y - r for _, y, r in balls), max(r - y for _, y, r in balls)))
    return slice(*rows), slice(*columns)


def _trace(capsule: Capsule, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """For (1, w) xs and (h, 1) ys, the (h, w) height and 1 - (distance / radius)², negative outside.

    The capsule is a ball swept from t = 0 to 1. A ray cuts that ball in a chord whose half-length squared
    is c + 2bt - at², and the ball that shows is the one that maximises t dz plus that half-length.
    """
    x0, y0, z0 = capsule.start.tolist()
    dx, dy, dz = (capsule.end - capsule.start).tolist()
    radius, growth = float(capsule.start_radius), float(capsule.end_radius - capsule.start_radius)
    x, y = xs - x0, ys - y0
    a = dx * dx + dy * dy - growth * growth
    a = math.copysign(max(abs(a), 0.1), a)
    b = (x * dx + radius * growth) + y * dy
    c = (radius * radius - x * x) - y * y
    if a < 0 and (dz * growth > 0 or a + dz * dz <= 0):
        # End on, with the larger ball hiding the rest.
        t = np.full_like(b, growth > 0)
    else:
        t = ((b + dz * np.sqrt(np.maximum(b * b + a * c, 0) / (a + dz * dz))) / a).clip(0, 1)
    half_chord_squared = c + t * (2 * b - a * t)
    height = z0 + t * dz + np.sqrt(np.maximum(half_chord_squared, 0))
    return height, half_chord_squared / np.square(radius + t * growth)
