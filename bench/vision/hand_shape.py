"""From one frame and its mask to the hand's keypoint maps, its place, and its pose against another frame."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from bench.vision.hands import Box, bounds, enlarged, hands_in_mask
from bench.vision.keypoints import (
    Points,
    cosine_matches,
    distance_map,
    laplacian_of_gaussian,
    printed_size,
    sift_keypoints,
    stable_keypoints,
)
from bench.vision.pose import LEAST_POINTS, FittedPose, fit_pose
from bench.vision.settings import KeypointSettings

MAP_NAMES = ("distance", "LoG", "stable maxima", "SIFT")
DEEPEST = 0.25
"""The distance that fills its map's range, as a share of the hand's side."""
STRONGEST_LOG = 0.25
"""The same for the LoG, as a share of the hand's mean brightness."""
MATCH_TOLERANCE = 0.08
"""How far a match may lie from where the others put it, as a share of the hand's side."""
TILT_PENALTY = 0.1


@dataclass(frozen=True)
class HandShape:
    """Places are in units of the frame's longer side."""

    maps: NDArray[np.uint8]
    """(S, S, 4), as in `MAP_NAMES`."""
    box: NDArray[np.float64]
    """Left, top, right and bottom."""
    centre: NDArray[np.float64]
    keypoints: NDArray[np.float64]
    """(n, 3) SIFT keypoints. The hand is taken to bulge toward the camera as far as it is wide."""
    descriptors: NDArray[np.float32]
    confidence: float
    """The segmenter's mean answer over the hand."""


def describe(
    frame: NDArray[np.uint8], matte: NDArray[np.float32], settings: KeypointSettings, map_size: int
) -> HandShape | None:
    """`matte` is a segmenter's answer for `frame`, at any size. `None` if it holds no hand."""
    hands = hands_in_mask(matte, frame, limit=1)
    if not hands:
        return None
    blob, box = hands[0], enlarged(bounds(hands[0]), hands[0].view(np.uint8), frame)
    window = np.s_[box.top : box.bottom, box.left : box.right]
    # The matte's own slope gives a smoother outline than the blob's pixels do.
    near = cv2.dilate(blob.view(np.uint8), np.ones((3, 3), np.uint8))
    coarse = cv2.resize(matte, near.shape[::-1])
    outline = cv2.resize(coarse * near, frame.shape[1::-1])
    size, padding = _normalised_size(box, settings)

    def normalised(picture: MatLike, border: int) -> MatLike:
        shrinks = size[0] < box.width
        scaled = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)
        return cv2.copyMakeBorder(scaled, *padding, border)

    mask = (normalised(outline[window], cv2.BORDER_CONSTANT) > 0.5).view(np.uint8)
    if not mask.any():
        return None
    grey = normalised(cv2.cvtColor(frame[window], cv2.COLOR_RGB2GRAY), cv2.BORDER_REPLICATE)
    grey = cv2.convertScaleAbs(grey, alpha=128 / max(8, cv2.mean(grey, mask)[0]))  # alike in any light
    maxima = stable_keypoints(mask, settings.distance_on, settings.window, settings.sigmas, settings.drift)
    blobs, descriptors = sift_keypoints(grey, mask)
    layers = [
        np.sqrt(distance_map(mask, settings.distance_on) / (DEEPEST * max(mask.shape))),
        0.5 + laplacian_of_gaussian(grey, settings.log_sigma) * mask / (2 * 128 * STRONGEST_LOG),
        _spots(maxima, mask),
        _spots(blobs, mask),
    ]
    maps = cv2.resize(np.dstack(layers).astype(np.float32), (map_size,) * 2, interpolation=cv2.INTER_AREA)

    step, unit = np.array([box.width, box.height]) / size, max(frame.shape[:2])
    origin = np.array([box.left, box.top]) + step * (0.5 - np.array([padding[2], padding[0]]))
    columns, rows = blobs.round().astype(int).T
    depths = -distance_map(mask, "foreground")[rows, columns] * step.mean()
    return HandShape(
        (255 * maps.clip(0, 1)).round().astype(np.uint8),
        np.array([box.left, box.top, box.right, box.bottom]) / unit,
        (origin + step * np.argwhere(mask).mean(axis=0)[::-1]) / unit,
        np.column_stack([origin + step * blobs, depths]) / unit,
        descriptors,
        float(coarse[blob].mean()),
    )


def pose_between(benchmark: HandShape, other: HandShape, least_cosine: float) -> FittedPose | None:
    """How the hand has turned, grown and moved. `None` where too few keypoints match."""
    matches = cosine_matches(benchmark.descriptors, other.descriptors, least_cosine)
    if len(matches) < LEAST_POINTS:
        return None
    points, seen = benchmark.keypoints[matches[:, 0]], other.keypoints[matches[:, 1], :2]
    points = points - (*benchmark.centre, 0)
    tolerance = MATCH_TOLERANCE * (other.box[2:] - other.box[:2]).max()
    _, agrees = cv2.estimateAffinePartial2D(points[:, :2].copy(), seen, ransacReprojThreshold=tolerance)
    kept = np.flatnonzero(agrees)
    if len(np.unique(points[kept], axis=0)) < LEAST_POINTS:  # SIFT repeats a point that has two directions
        return None
    return fit_pose(points[kept], seen[kept] - benchmark.centre, TILT_PENALTY)


def _normalised_size(
    box: Box, settings: KeypointSettings
) -> tuple[tuple[int, int], tuple[int, int, int, int]]:
    """Width and height, and the border to add above, below, left and right. It is a pixel at least."""
    if settings.size == "equation_2":
        return printed_size(box.width, box.height), (1, 1, 1, 1)
    scale = (settings.size - 2) / max(box.width, box.height)
    width, height = max(1, round(box.width * scale)), max(1, round(box.height * scale))
    rows, columns = settings.size - height, settings.size - width
    return (width, height), (rows // 2, rows - rows // 2, columns // 2, columns - columns // 2)


def _spots(points: Points, mask: MatLike) -> MatLike:
    """A soft spot of height 1 at each point."""
    marks, sigma = np.zeros(mask.shape, np.float32), max(mask.shape) / 32
    columns, rows = points.round().astype(int).T
    marks[rows, columns] = 2 * np.pi * sigma**2
    return cv2.GaussianBlur(marks, (0, 0), sigma)
