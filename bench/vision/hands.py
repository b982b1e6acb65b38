"""Hand localisation by Gaussian blur and Otsu's threshold, as in section 4.1 of the GAMNet paper.

Images are uint8 RGB of shape (H, W, 3). The work is done on a reduced copy, so their size hardly matters.
"""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

# No one channel serves: a hand is redder than a grey wall, but only darker than an orange one.
# Each row is (R, G, B, offset) of a channel in which the hand may be the high side, then our trust in it.
CHANNELS = np.array(
    [
        [0.8, -0.8, 0.0, 128, 1.0],  # redder
        [0.3, 0.3, -0.6, 128, 0.8],  # yellower
        [-0.2, -0.7, -0.1, 255, 0.9],  # darker
        [0.7, 0.2, 0.1, 0, 0.8],  # lighter
    ],
    np.float32,
)
MIXES, TRUST = np.ascontiguousarray(CHANNELS[:, :4]), CHANNELS[:, 4].tolist()
CHOICE_SIDE = 32
MATTE_SIDE = 128
BOX_SIDE = 256
LEAST_CONTRAST = 6
"""Levels between the means of hand and background. Less is noise."""
LEAST_AREA = 0.0004
"""The smallest hand, as a share of the picture."""
MARGIN = 0.12


@dataclass(frozen=True)
class Box:
    """Pixels, with `right` and `bottom` excluded."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Split:
    """A channel, and the level above which it shows the hand."""

    mix: NDArray[np.float32]
    level: float
    contrast: float


def hand_matte(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(H, W) in 0..1: the hand and its arm. All zeros when nothing stands out from the background."""
    height, width = image.shape[:2]
    small = _reduced(image, MATTE_SIDE)
    split = _best_split(small)
    if split is None:
        return np.zeros((height, width), np.float32)
    # A ramp across the threshold keeps the soft edge that the picture itself has.
    slope = 255 / (split.contrast / 3)
    channel = _blurred_channel(small, split)
    matte = cv2.addWeighted(channel, slope, channel, 0, 127.5 - slope * split.level)
    if small is not image:
        matte = cv2.resize(matte, (width, height), interpolation=cv2.INTER_LINEAR)
    return np.divide(matte, 255, dtype=np.float32)


def hand_boxes(image: NDArray[np.uint8], limit: int = 2) -> list[Box]:
    """Up to `limit` tight boxes, best first."""
    small = _reduced(image, BOX_SIDE)
    split = _best_split(small)
    if split is None:
        return []
    mask = (_blurred_channel(small, split) > split.level).astype(np.uint8)
    # Closing rejoins fingers that a ring or a shadow cut off.
    _, _, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    )
    scale = image.shape[1] / small.shape[1]
    blobs = sorted(stats[1:].tolist(), key=lambda blob: -blob[4])
    return [
        Box(int(x * scale), int(y * scale), int((x + w) * scale), int((y + h) * scale))
        for x, y, w, h, area in blobs[:limit]
        if area >= LEAST_AREA * mask.size
    ]


def square_crop(image: NDArray[np.uint8], box: Box) -> NDArray[np.uint8]:
    """A square that holds `box` and a margin. Where the picture is too narrow, its edge is repeated."""
    height, width = image.shape[:2]
    extent = max(box.right - box.left, box.bottom - box.top)
    side = max(extent, min(round(extent * (1 + 2 * MARGIN)), height, width))
    left = max(0, min((box.left + box.right - side) // 2, width - side))
    top = max(0, min((box.top + box.bottom - side) // 2, height - side))
    crop = image[top : top + side, left : left + side]
    rows, columns = side - crop.shape[0], side - crop.shape[1]
    padding = rows // 2, rows - rows // 2, columns // 2, columns - columns // 2
    return np.asarray(cv2.copyMakeBorder(crop, *padding, cv2.BORDER_REPLICATE), np.uint8)


def crop_to_hand(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A square around the best hand, or the whole picture if there is none."""
    boxes = hand_boxes(image, limit=1)
    return square_crop(image, boxes[0]) if boxes else image


def _reduced(image: MatLike, side: int) -> MatLike:
    """At most `side` pixels each way. Halving is the one fast way that OpenCV has to average."""
    while (longest := max(image.shape[:2])) > side:
        step = longest // (2 * side) if longest >= 4 * side else 2
        size = (max(1, image.shape[1] // step), max(1, image.shape[0] // step))
        image = cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
    return image


def _blurred_channel(image: MatLike, split: Split) -> MatLike:
    return cv2.GaussianBlur(cv2.transform(image, split.mix), (3, 3), 0)


def _best_split(image: MatLike) -> Split | None:
    """The channel that Otsu's threshold divides most cleanly, with the least of the border called hand."""
    thumbnail = _reduced(image, CHOICE_SIDE)
    border = _border(*thumbnail.shape[:2])
    best, best_merit = None, 0.0
    for index, channel in enumerate(cv2.split(cv2.transform(thumbnail, MIXES))):
        level, mask = cv2.threshold(channel, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
        share = cv2.countNonZero(mask) / mask.size
        if not 0 < share < 1:
            continue
        mean, deviation = (statistic.item() for statistic in cv2.meanStdDev(channel))
        high = cv2.mean(channel, mask)[0]
        contrast = (high - mean) / (1 - share)
        separability = share * (1 - share) * (contrast / deviation) ** 2
        merit = TRUST[index] * separability * (1 - cv2.mean(mask, border)[0] / 255)
        if contrast >= LEAST_CONTRAST and merit > best_merit:
            best, best_merit = Split(MIXES[index : index + 1], high - contrast / 2, contrast), merit
    return best


@lru_cache(maxsize=64)
def _border(height: int, width: int) -> NDArray[np.uint8]:
    ring = np.ones((height, width), np.uint8)
    ring[1:-1, 1:-1] = 0
    return ring
