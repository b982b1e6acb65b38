"""From one frame and its mask to the hand's keypoint maps, its place, and its pose against another frame."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from bench.vision.hands import bounds, largest_blobs, without_arm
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
STRONGEST_LOG = 3
"""The same for the LoG, in its deviations over the hand."""
SPOT_HEIGHT = 0.25
"""Of its map's range. Single keypoints come and go, and at full height a network learns them by heart."""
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
    """Of the palm."""
    keypoints: NDArray[np.float64]
    """(n, 3) SIFT keypoints. The hand is taken to bulge toward the camera as far as it is wide."""
    descriptors: NDArray[np.float32]
    confidence: float
    """The segmenter's mean answer over the hand."""


def describe(
    frame: NDArray[np.uint8], matte: NDArray[np.float32], settings: KeypointSettings, map_size: int
) -> HandShape | None:
    """`matte` is a segmenter's answer for `frame`, at any size. `None` if it holds no hand."""
    matte = np.asarray(cv2.resize(matte, frame.shape[1::-1]), np.float32)
    blobs = largest_blobs(matte > 0.5, limit=1)
    if not blobs:
        return None
    blob = _solid(blobs[0])
    box, (palm, radius) = bounds(without_arm(blob)), _palm(blob)
    if settings.size == "equation_2":
        size = np.array(printed_size(box.width, box.height))
        middle = np.array([box.left + box.right - 1, box.top + box.bottom - 1]) / 2
        extent = np.array([box.width, box.height])
    else:
        size, middle, extent = np.full(2, settings.size - 2), palm, np.full(2, settings.reach * radius)
    step = extent / size
    origin = middle - step * (size + 1) / 2

    def normalised(picture: MatLike, border: int) -> MatLike:
        """With a frame of one pixel."""
        smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), max(0.5, step.mean() / 3))
        matrix, flags = np.column_stack([np.diag(step), origin]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(smooth, matrix, (size + 2).tolist(), flags=flags, borderMode=border)

    mask = np.pad(normalised(blob.view(np.uint8), cv2.BORDER_CONSTANT)[1:-1, 1:-1] > 0.5, 1).view(np.uint8)
    if not mask.any():
        return None
    grey = normalised(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), cv2.BORDER_REPLICATE)
    spots, descriptors = sift_keypoints(
        cv2.convertScaleAbs(grey, alpha=128 / max(8, cv2.mean(grey, mask)[0])), mask
    )
    columns, rows = spots.round().astype(int).T
    depths, unit = -distance_map(mask, "foreground")[rows, columns] * step.mean(), max(frame.shape[:2])
    return HandShape(
        _maps(grey, mask, spots, settings, map_size),
        np.array([box.left, box.top, box.right, box.bottom]) / unit,
        palm / unit,
        np.column_stack([origin + step * spots, depths]) / unit,
        descriptors,
        float(matte[blobs[0]].mean()),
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


def _solid(blob: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Without the cracks and holes that shadows and dye leave in a mask."""
    width = max(blob.shape) // 100 * 2 + 1
    closed = cv2.morphologyEx(blob.view(np.uint8), cv2.MORPH_CLOSE, np.ones((width, width), np.uint8))
    outlines = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return np.asarray(cv2.drawContours(closed, outlines, -1, (1,), cv2.FILLED), bool)


def _palm(blob: NDArray[np.bool_]) -> tuple[NDArray[np.float64], float]:
    """The middle and radius of the widest part. Unlike a box, they do not depend on how much arm shows."""
    rows, columns = np.nonzero(blob)
    depths = cv2.distanceTransform(np.pad(blob, 1).view(np.uint8), cv2.DIST_L2, 3)[rows + 1, columns + 1]
    # An arm can be as wide as a palm, but lies nearer the side of the picture that it comes from.
    from_side = min((columns, blob.shape[1] - 1 - columns, rows, blob.shape[0] - 1 - rows), key=np.min)
    merits = depths * (0.6 + 0.4 * (from_side - from_side.min()) / (np.ptp(from_side) + 1))
    best = merits > 0.9 * merits.max()
    return np.array([columns[best].mean(), rows[best].mean()]), float(depths[best].mean())


def _maps(
    grey: MatLike, mask: MatLike, spots: Points, settings: KeypointSettings, size: int
) -> NDArray[np.uint8]:
    maxima = stable_keypoints(mask, settings.distance_on, settings.window, settings.sigmas, settings.drift)
    response = laplacian_of_gaussian(grey, settings.log_sigma) * mask
    layers = [
        np.sqrt(distance_map(mask, settings.distance_on) / (DEEPEST * max(mask.shape))),
        0.5 + response / max(1, 2 * STRONGEST_LOG * float(response[mask > 0].std())),  # alike in any light
        _spots(maxima, mask),
        _spots(spots, mask),
    ]
    maps = cv2.resize(np.dstack(layers).astype(np.float32), (size, size), interpolation=cv2.INTER_AREA)
    return np.asarray((255 * maps.clip(0, 1)).round(), np.uint8)


def _spots(points: Points, mask: MatLike) -> MatLike:
    """A soft spot at each point."""
    marks, sigma = np.zeros(mask.shape, np.float32), max(mask.shape) / 32
    columns, rows = points.round().astype(int).T
    marks[rows, columns] = SPOT_HEIGHT * 2 * np.pi * sigma**2
    return cv2.GaussianBlur(marks, (0, 0), sigma)
