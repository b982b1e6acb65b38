"""A hand's keypoints, from section 4.3 of the Natya Shastra paper (doi:10.18280/ria.370317).

Points are (n, 2) arrays of x and y in pixels. Masks are (H, W) uint8, and nonzero on the hand.
"""

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

Points = NDArray[np.float32]
Side = Literal["foreground", "background"]

SIFT_CONTRAST = 0.015
"""Well under OpenCV's default, since skin has little texture."""


def printed_size(width: int, height: int) -> tuple[int, int]:
    """Equation 2 as printed: the width and height to give a box."""
    return round(width * 0.5 + 50), round(height * 3.5 + 1)


def distance_map(mask: MatLike, side: Side) -> MatLike:
    """On that side of the outline, each pixel's L1 distance from the other side."""
    measured = np.asarray(mask > 0 if side == "foreground" else mask == 0, np.uint8)
    return cv2.distanceTransform(measured, cv2.DIST_L1, 3)


def local_maxima(distances: MatLike, window: int) -> Points:
    """The middle of each patch of pixels that nothing exceeds within `window` × `window`."""
    is_peak = (distances >= cv2.dilate(distances, np.ones((window, window), np.uint8))) & (distances > 0)
    *_, centres = cv2.connectedComponentsWithStats(is_peak.view(np.uint8))
    return np.asarray(centres[1:], np.float32)


def smoothed(mask: MatLike, sigma: float) -> MatLike:
    """The Gaussian of equation 3, then Otsu's threshold."""
    blurred = cv2.GaussianBlur((mask > 0).view(np.uint8) * np.uint8(255), (0, 0), sigma)
    return cv2.threshold(blurred, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]


def stable_keypoints(mask: MatLike, side: Side, window: int, sigmas: Sequence[float], drift: float) -> Points:
    """The maxima of the distance map that stay within `drift` pixels as the outline is smoothed."""
    points = local_maxima(distance_map(mask, side), window)
    for sigma in sigmas:
        others = local_maxima(distance_map(smoothed(mask, sigma), side), window)
        points = points[(np.linalg.norm(points[:, None] - others, axis=2) <= drift).any(axis=1)]
    return points


def laplacian_of_gaussian(grey: MatLike, sigma: float) -> MatLike:
    """Scaled by σ², so that a blob of any size answers alike at its own scale. A bright one is negative."""
    blurred = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), sigma)
    return cv2.Laplacian(blurred, cv2.CV_32F, scale=sigma**2)


def sift_keypoints(grey: MatLike, mask: MatLike) -> tuple[Points, NDArray[np.float32]]:
    """Blobs on the hand, and their (n, 128) histograms of gradient directions."""
    found, descriptors = cv2.SIFT.create(contrastThreshold=SIFT_CONTRAST).detectAndCompute(grey, mask)
    if not found:
        return np.empty((0, 2), np.float32), np.empty((0, 128), np.float32)
    return np.array([point.pt for point in found], np.float32), np.asarray(descriptors, np.float32)


def cosine_matches(
    first: NDArray[np.float32], second: NDArray[np.float32], least_cosine: float
) -> NDArray[np.int64]:
    """(matches, 2) indices of descriptors that are each other's most alike."""
    if not (len(first) and len(second)):
        return np.empty((0, 2), np.int64)
    one, other = (
        rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12) for rows in (first, second)
    )
    cosines, own = one @ other.T, np.arange(len(first))
    best = cosines.argmax(axis=1)
    is_kept = (cosines.argmax(axis=0)[best] == own) & (cosines[own, best] >= least_cosine)
    return np.column_stack([own[is_kept], best[is_kept]])
