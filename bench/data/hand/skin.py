"""The colour of the skin before lighting: paler palm, creases, knuckles and nails."""

from functools import cache

import cv2
import numpy as np

from .geometry import Floats, Y
from .performer import Performer
from .skeleton import Skeleton
from .surface import Surface

# Quadratic Bézier curves in mm on the average palm, and how dark each is.
_PALM_LINES = (
    (((-42, 62), (-5, 62), (16, 86)), 1.0),  # heart line
    (((36, 69), (2, 64), (-26, 40)), 0.9),  # head line
    (((36, 67), (-6, 52), (1, 8)), 1.0),  # life line
    (((-4, 12), (-8, 40), (0, 68)), 0.4),
    (((-24, 3), (0, 7), (24, 3)), 0.7),  # wrist
    (((-24, -5), (0, -2), (24, -5)), 0.4),
)
_CHART_SIZE, _CHART_PIXELS_PER_MM = 320, 2
_CHART_CORNER = np.array([-80, -30], np.float32)


def paint(surface: Surface, skeleton: Skeleton, performer: Performer) -> Floats:
    """(n, n, 3) RGB albedo, 0 to 1. The background is left at the plain skin tone."""
    size = len(surface.height)
    # Each pixel is a mix of four colours, and these are their weights.
    pallor, crease, nail, base = marks = np.zeros((4, size * size), np.float32)
    for part in range(6):
        pixels = np.flatnonzero(surface.part == part)
        rows, columns = np.divmod(pixels, size)
        points = np.stack([surface.canvas.xs[columns], surface.canvas.ys[rows], surface.height.take(pixels)])
        if part < 5:
            pallor[pixels], crease[pixels], nail[pixels] = _digit_marks(points, skeleton, part, performer)
        else:
            pallor[pixels], crease[pixels] = _palm_marks(points, skeleton)
    base[:] = 1

    tone = np.array(performer.skin_tone)
    palm = 0.62 * tone + 0.38 * np.array([0.92, 0.68, 0.56])
    keratin = 0.3 * tone + 0.7 * np.array([0.95, 0.74, 0.68])
    palette = np.array([palm - tone, -tone * (0.3, 0.38, 0.38), keratin - tone, tone], np.float32)
    albedo: Floats = (marks.T @ palette).reshape(size, size, 3)
    return albedo


def _digit_marks(
    points: Floats, skeleton: Skeleton, digit: int, performer: Performer
) -> tuple[Floats, Floats, Floats]:
    """Pallor, crease and nail, each (m,) from 0 to 1, at (3, m) points on one digit."""
    joints, axes = skeleton.digits[digit], skeleton.bone_axes[digit]
    # (3 bones, 3 axes, m): every point as each bone sees it from its own root.
    local = (axes.transpose(0, 2, 1) @ (points - joints[:3, :, None])).astype(
        np.float32
    ) / performer.hand_size
    across, along, padward = local.transpose(1, 0, 2)
    lengths = (np.linalg.norm(np.diff(joints, axis=0), axis=1) / performer.hand_size).astype(np.float32)
    overshoot = along - along.clip(0, lengths[:, None])
    nearest = (across**2 + overshoot**2 + padward**2).argmin(axis=0)
    pallor = _ramp(np.choose(nearest, padward), -3, 5)

    # Signed distance from the plane that halves each of the two outer joints.
    bisectors = axes[:2, :, Y] + axes[1:, :, Y]
    bisectors /= np.linalg.norm(bisectors, axis=1, keepdims=True)
    from_joint = np.abs(bisectors @ points - (bisectors * joints[1:3]).sum(axis=1, keepdims=True)).min(axis=0)
    fold = _ramp(from_joint, 1.5, 0.3)
    if digit > 0:
        fold += _ramp(np.abs(along[0] - 0.48 * lengths[0]), 1.5, 0.3) * (nearest == 0)
    wrinkles = _ramp(from_joint, 7, 1) * (0.4 + 0.18 * np.cos(2.2 * from_joint))
    crease = 0.65 * pallor * fold + (1 - pallor) * wrinkles

    half_width = 6.2 if digit == 0 else 4.8
    from_nail = (across[2] / half_width) ** 4 + ((along[2] - lengths[2] + 1) / 6.8) ** 4
    on_back = (padward[2] < -1) & (nearest == 2)
    nail = _ramp(from_nail, 1.1, 0.7) * on_back
    cuticle = _ramp(np.abs(from_nail - 1.3), 0.7, 0) * on_back
    return pallor * (1 - nail), crease + 0.5 * cuticle, nail


def _palm_marks(points: Floats, skeleton: Skeleton) -> tuple[Floats, Floats]:
    """Pallor and crease, each (m,) from 0 to 1, at (3, m) points on the palm and arm."""
    local = np.linalg.inv(skeleton.palm_axes).astype(np.float32) @ points
    pallor = _ramp(local[2], -2, 8) * _ramp(local[1], -16, 14)
    chart = ((local[:2] - _CHART_CORNER[:, None]) * _CHART_PIXELS_PER_MM).astype(np.intp)
    columns, rows = chart.clip(0, _CHART_SIZE - 1)
    return pallor, pallor * _palm_chart()[rows, columns]


@cache
def _palm_chart() -> Floats:
    """The palm's lines laid flat, (_CHART_SIZE, _CHART_SIZE) from 0 to 1."""
    chart = np.zeros((_CHART_SIZE, _CHART_SIZE), np.float32)
    t = np.linspace(0, 1, 24)[:, None]
    bezier = np.hstack([(1 - t) ** 2, 2 * t * (1 - t), t**2])
    for controls, darkness in _PALM_LINES:
        curve = (bezier @ controls - _CHART_CORNER) * _CHART_PIXELS_PER_MM
        cv2.polylines(chart, [curve.round().astype(np.int32)], isClosed=False, color=(darkness,), thickness=2)
    return np.asarray(cv2.GaussianBlur(chart, (0, 0), 1.2), np.float32)


def _ramp(values: Floats, zero_at: float, one_at: float) -> Floats:
    return ((values - zero_at) / (one_at - zero_at)).clip(0, 1)
