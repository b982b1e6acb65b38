"""A frame of joints as the sensor's own viewer shows it: balls and rods over a grid, from the user's side.

A picture depends on the joints and on nothing else.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.data.images import resized
from bench.data.joints import MCP, MIDDLE_OF_THE_VIEW, PALM, PIP, TIP, Joints, by_hand, is_seen

ELEVATION = np.radians(40)
DISTANCE = 800
FIELD = 540
"""Millimetres across the picture, at the middle of the view."""
CAMERA_AXES = np.array(
    [(1, 0, 0), (0, -np.cos(ELEVATION), np.sin(ELEVATION)), (0, -np.sin(ELEVATION), -np.cos(ELEVATION))]
)
RODS = np.array(
    [*zip(MCP, PIP, strict=True), *zip(PIP, TIP, strict=True), *zip(MCP, np.roll(MCP, 1), strict=True)]
)
ROD_RADIUS, BALL_RADIUS, PALM_RADIUS = 4, 7, 11
BACKDROP, GRID, ROD = (18, 18, 24), (52, 52, 62), (225, 225, 225)
BALLS = ((70, 130, 255), (255, 70, 60))
"""Of the left hand and of the right."""
SMALLEST_CANVAS = 224
SUBPIXEL_BITS = 4


def draw_frame(joints: Joints, size: int) -> NDArray[np.uint8]:
    """(32, 3) → (size, size, 3) RGB."""
    side = max(size, SMALLEST_CANVAS)
    canvas, strokes = _backdrop(side).copy(), []
    for hand, seen, colour in zip(by_hand(joints), is_seen(joints), BALLS, strict=True):
        if seen:
            pixels, scales = _projected(hand, side)
            radii = np.where(np.arange(len(hand)) == PALM, PALM_RADIUS, BALL_RADIUS)
            strokes += [
                (scales[at], pixels[at], pixels[at], radius, colour) for at, radius in enumerate(radii)
            ]
            # A rod counts as no nearer than its far end, so that its own balls cover it.
            strokes += [
                (scales[ends].min() * 0.999, pixels[ends[0]], pixels[ends[1]], ROD_RADIUS, ROD)
                for ends in RODS
            ]
    for scale, start, end, radius, colour in sorted(strokes, key=lambda stroke: stroke[0]):
        cv2.line(canvas, start, end, colour, max(1, round(2 * radius * scale)), cv2.LINE_AA, SUBPIXEL_BITS)
    return resized(canvas, size)


def is_in_view(joints: Joints) -> bool:
    """Whether any joint of a (T, 32, 3) recording shows."""
    pixels = _projected(by_hand(joints)[is_seen(joints)].reshape(-1, 3), 256)[0] >> SUBPIXEL_BITS
    return bool(((pixels >= 0) & (pixels < 256)).all(axis=1).any())


def _projected(points: NDArray[np.floating], side: int) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """Fixed-point pixels, and the pixels that a millimetre spans at each point."""
    seen = (points - MIDDLE_OF_THE_VIEW) @ CAMERA_AXES.T
    scales = side / FIELD * DISTANCE / np.maximum(DISTANCE + seen[:, 2], DISTANCE / 10)
    pixels = (seen[:, :2] * scales[:, None] + (side - 1) / 2) * 2**SUBPIXEL_BITS
    return pixels.clip(-(2**24), 2**24).round().astype(np.int32), scales


@cache
def _backdrop(side: int) -> NDArray[np.uint8]:
    """The table that the sensor lies on."""
    canvas = np.full((side, side, 3), BACKDROP, np.uint8)
    for mark in range(-300, 301, 100):
        for ends in ([(mark, 0, -300), (mark, 0, 300)], [(-300, 0, mark), (300, 0, mark)]):
            start, end = _projected(np.array(ends, float), side)[0]
            cv2.line(canvas, start, end, GRID, 1, cv2.LINE_AA, SUBPIXEL_BITS)
    return canvas
