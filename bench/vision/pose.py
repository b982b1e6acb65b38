"""The pose fit and the distances between poses: equations 4 to 8 of the Natya Shastra paper.

x runs right, y down and z away from the camera. Angles are in radians.
"""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import leastsq
from scipy.spatial.transform import Rotation

Floats = NDArray[np.floating[Any]]

LEAST_POINTS = 4
DEPTH_MIRROR = np.diag([1.0, 1, -1])


@dataclass(frozen=True)
class FittedPose:
    """The six unknowns of equation 4."""

    rotation: Rotation
    scale: float
    shift: Floats
    """(2,)"""


def fit_pose(benchmark: Floats, seen: Floats, tilt_penalty: float = 0) -> FittedPose:
    """Equation 4: the turn, scale and shift that bring (n, 3) points nearest to their (n, 2) images.

    The projection is weak perspective, where depth and scale are one unknown. A nearly flat set of points
    says little of its tilt: `tilt_penalty` is what one radian of it costs, in widths of the set.
    """
    if len(seen) < LEAST_POINTS:
        raise ValueError(f"A pose needs {LEAST_POINTS} keypoints, not {len(seen)}.")
    centre, seen_centre = benchmark.mean(axis=0, dtype=float), seen.mean(axis=0, dtype=float)
    points, images = benchmark - centre, seen - seen_centre  # the best shift joins the two centres
    tilt_cost = tilt_penalty * np.linalg.norm(images)

    def errors(unknowns: Floats) -> Floats:
        turn = cv2.Rodrigues(unknowns[:3])[0]
        misses = np.exp(unknowns[3]) * points @ turn[:2].T - images
        return np.concatenate([misses.ravel(), tilt_cost * turn[2, :2]])

    # The best affine camera, made rigid, is a start. Its mirror image in depth is the other minimum.
    left, stretches, right = np.linalg.svd(np.linalg.lstsq(points, images, rcond=1e-3)[0].T, False)
    rows = left @ right
    rigid, log_scale = np.vstack([rows, np.cross(*rows)]), np.log(max(stretches[1], 1e-9))
    starts = (
        [*cv2.Rodrigues(turn)[0].ravel(), log_scale] for turn in (rigid, DEPTH_MIRROR @ rigid @ DEPTH_MIRROR)
    )
    fits = [leastsq(errors, start, full_output=True, ftol=1e-5, maxfev=100) for start in starts]
    best = min(fits, key=lambda fit: np.linalg.norm(fit[2]["fvec"]))[0]
    rotation, scale = Rotation.from_rotvec(best[:3]), float(np.exp(best[3]))
    return FittedPose(rotation, scale, seen_centre - scale * rotation.apply(centre)[:2])


def angle_difference(first: ArrayLike, second: ArrayLike) -> Floats:
    """Equation 6: the shorter way round, from 0 to π."""
    difference: Floats = np.pi - np.abs(np.abs(np.subtract(first, second)) % (2 * np.pi) - np.pi)
    return difference


def euler_distance(first: ArrayLike, second: ArrayLike) -> float:
    """Equations 5 and 6, for one (3,) triple of angles or for one a joint."""
    return float(np.linalg.norm(angle_difference(first, second), axis=-1).sum())


def quaternion_distance(first: ArrayLike, second: ArrayLike) -> float:
    """Equations 5, 7 and 8, for one (4,) quaternion or for one a joint. Each joint adds at most ½."""
    lengths = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    cosines = np.abs(np.multiply(first, second).sum(axis=-1)) / lengths  # q and −q are one rotation
    return float(((1 - np.minimum(cosines, 1)) / 2).sum())
