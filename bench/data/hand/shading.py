"""Light on the skin, and the wall behind it."""

import math

import cv2
import numpy as np

from .blurring import blur, blur_within
from .geometry import Floats, direction
from .scene import Background, Light
from .surface import NOTHING, Surface

# Light scatters under skin and comes out red, so shadows on it are warm and never black.
_SCATTER = (0.10, 0.035, 0.02)
_WRAP = 0.35
_GLOSS = 0.07


def shade(surface: Surface, albedo: Floats, light: Light) -> Floats:
    """The lit skin, (n, n, 3) RGB, from (n, n, 3) albedo. Only pixels on the hand mean anything."""
    towards = direction(light.bearing, light.elevation)
    halfway = towards + np.array([0, 0, 1])
    halfway /= np.linalg.norm(halfway)
    normals = _normals(surface)
    facing, glinting = np.tensordot(np.array([towards, halfway], np.float32), normals, axes=1)

    exposure = _exposure(surface)
    sunlit = 1 - 0.65 * _shadow(surface, light)
    direct = ((facing + _WRAP) / (1 + _WRAP)).clip(0, 1) * sunlit
    ambient = 0.55 + 0.45 * normals[2]
    brightness = (light.ambient * ambient + 1.15 * (1 - light.ambient) * direct) * exposure
    highlight = _GLOSS * np.exp(22 * (glinting - 1)) * sunlit * exposure

    lit = [albedo[..., c] * (brightness + glow) + highlight for c, glow in enumerate(_SCATTER)]
    return np.asarray(cv2.merge(lit), np.float32)


def wall(background: Background, light: Light, coverage: Floats) -> Floats:
    """An uneven wall, (size, size, 3) RGB, under the soft shadow of a (size, size) silhouette."""
    rng = np.random.default_rng(background.seed)
    size = len(coverage)
    blotches, folds = (
        cv2.resize(rng.standard_normal(cells, np.float32), (size, size), interpolation=cv2.INTER_CUBIC)
        for cells in ((3, 3), (1, 14))
    )
    shadow = blur(_look_towards(light, coverage, 0.07 * size), 0.12 * size)
    brightness = (1 + background.unevenness * (blotches + 0.4 * folds)) * (1 - 0.16 * shadow)
    return np.asarray(cv2.merge([brightness * channel for channel in background.colour]), np.float32)


def _normals(surface: Surface) -> Floats:
    """(3, n, n) unit normals in the view frame."""
    # Left as a cliff, the drop to the background would draw a jagged black line round the hand.
    rim = cv2.dilate(surface.height, np.ones((3, 3), np.uint8)) - np.float32(4 * surface.canvas.pitch)
    height = np.where(surface.part == NOTHING, rim, surface.height)
    scale = 1 / (8 * surface.canvas.pitch)
    x = np.asarray(cv2.Sobel(height, cv2.CV_32F, 1, 0, scale=-scale), np.float32)
    y = np.asarray(cv2.Sobel(height, cv2.CV_32F, 0, 1, scale=scale), np.float32)
    z = 1 / np.sqrt(1 + x * x + y * y)
    return np.stack([x * z, y * z, z])


def _exposure(surface: Surface) -> Floats:
    """Ambient occlusion, (n, n): a point below the average of its neighbours sees less of the room."""
    solid = surface.part != NOTHING
    exposure = np.ones_like(surface.height)
    for width, strength in ((8.0, 0.25), (26.0, 0.3)):
        around = blur_within(surface.height, solid, width / surface.canvas.pitch)
        sunken = np.maximum(around - surface.height, 0)
        exposure *= 1 - strength * sunken / (sunken + 0.2 * width)
    return exposure


def _shadow(surface: Surface, light: Light) -> Floats:
    """(n, n) from 0 to 1: how far the hand stands between each point and the light."""
    climb = math.tan(math.radians(light.elevation))
    blocked = np.zeros_like(surface.height)
    for reach in (3.0, 7.0, 12.0, 19.0):
        ahead = _look_towards(light, surface.height, reach / surface.canvas.pitch)
        blocked = np.maximum(blocked, ahead - surface.height - reach * climb)
    return blur(np.minimum(blocked / 6, 1) * (surface.part != NOTHING), 4 / surface.canvas.pitch)


def _look_towards(light: Light, field: Floats, pixels: float) -> Floats:
    """At each pixel, the value of a square field that many pixels nearer the light."""
    bearing = math.radians(light.bearing)
    down, right = round(-pixels * math.sin(bearing)), round(pixels * math.cos(bearing))
    pad, size = max(abs(down), abs(right)), len(field)
    padded = np.asarray(cv2.copyMakeBorder(field, pad, pad, pad, pad, cv2.BORDER_REPLICATE), np.float32)
    return padded[pad + down : pad + down + size, pad + right : pad + right + size]
