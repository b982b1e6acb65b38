"""Hand localisation by Gaussian blur and Otsu's threshold, as in section 4.1 of the GAMNet paper.

Images are uint8 RGB of shape (H, W, 3). The work is done on a reduced copy, so their size hardly matters.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

# No one channel serves: a hand is redder than a grey wall, but only darker than an orange one.
# Each is the weights of (R, G, B, 1), and our trust that its high side is the hand.
CHANNELS = [
    (np.array([weights], np.float32), trust)
    for weights, trust in [
        ((0.8, -0.8, 0.0, 128), 1.0),  # redder
        ((0.6, -1.0, 0.4, 128), 0.9),  # pinker
        ((0.3, 0.3, -0.6, 128), 0.8),  # yellower
        ((-0.2, -0.7, -0.1, 255), 0.9),  # darker
        ((0.7, 0.2, 0.1, 0), 0.8),  # lighter
    ]
]
CHOICE_SIDE = 32
MATTE_SIDE = 128
BOX_SIDE = 256
LEAST_CONTRAST = 6
"""Levels between the means of hand and background. Less is noise."""
LEAST_AREA = 0.001
"""The smallest blob, as a share of the picture."""
LEAST_RIVAL = 0.25
"""The smallest blob, as a share of the largest."""
LONGEST_HAND = 7
"""From fingertips to past the wrist, in radii of the palm."""
MARGIN = 0.12


@dataclass(frozen=True)
class Box:
    """Pixels, with `right` and `bottom` excluded."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


@dataclass(frozen=True)
class _Split:
    """A channel, and the level above which it shows the hand."""

    weights: NDArray[np.float32]
    level: float
    background: float
    merit: float
    off_border: float
    """The share of the picture's border that is below the level."""


def hand_matte(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(H, W) in 0..1: the hand and its arm. All zeros when nothing stands out from the background."""
    height, width = image.shape[:2]
    small = reduced(image, MATTE_SIDE)
    splits = _splits(small)
    if not splits:
        return np.zeros((height, width), np.float32)
    split = splits[0]
    # A ramp across the threshold keeps the soft edge that the picture itself has.
    slope = 255 / (0.7 * (split.level - split.background))
    channel = _blurred_channel(small, split)
    matte = cv2.addWeighted(channel, slope, channel, 0, 127.5 - slope * split.level)
    if small is not image:
        matte = cv2.resize(matte, (width, height), interpolation=cv2.INTER_LINEAR)
    return np.divide(matte, 255, dtype=np.float32)


def hand_boxes(image: NDArray[np.uint8], limit: int = 2) -> list[Box]:
    """Up to `limit` tight boxes, best first."""
    small = reduced(image, BOX_SIDE)
    splits = _splits(small)
    if not splits:
        return []
    best, *others = splits
    mask = _blurred_channel(small, best) > best.level
    blobs = largest_blobs(mask, limit)
    if blobs and _is_costume(small, blobs[0]):
        boxes = [box for blob in blobs if _is_costume(small, blob) for box in _dancers_hands(small, blob)]
    else:
        # The best channel may show a vivid sleeve alone. A box had better be too large than lose fingers.
        for other in others:
            if other.merit > 0.6 * best.merit and other.off_border > 0.8:
                mask |= _blurred_channel(small, other) > other.level
        boxes = [bounds(without_arm(blob)) for blob in largest_blobs(mask, limit)]
    return [_enlarged(box, small, image) for box in boxes[:limit]]


def boxes_in_mask(matte: NDArray[np.float32], image: NDArray[np.uint8], limit: int) -> list[Box]:
    """As `hand_boxes`, from a segmenter's answer at any size."""
    small = reduced(image, BOX_SIDE)
    blobs = largest_blobs(cv2.resize(matte, small.shape[1::-1]) > 0.5, limit)
    return [_enlarged(bounds(without_arm(blob)), small, image) for blob in blobs]


def square_crop(image: NDArray[np.uint8], box: Box) -> NDArray[np.uint8]:
    """A square that holds `box` and a margin. Where the picture is too narrow, its edge is repeated."""
    height, width = image.shape[:2]
    extent = max(box.width, box.height)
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


def reduced(image: MatLike, side: int) -> MatLike:
    """At most `side` pixels each way. It ends by halving, which is OpenCV's one fast way to average."""
    while (longest := max(image.shape[:2])) > side:
        step = max(2, longest // (2 * side))
        size = (max(1, image.shape[1] // step), max(1, image.shape[0] // step))
        image = cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
    return image


def _splits(image: MatLike) -> list[_Split]:
    """The channels that Otsu's threshold divides, the clearest division into skin and surround first."""
    thumbnail = reduced(image, CHOICE_SIDE)
    border = _border(*thumbnail.shape[:2])
    splits = []
    for weights, trust in CHANNELS:
        channel = cv2.transform(thumbnail, weights)
        _, mask = cv2.threshold(channel, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
        share = cv2.countNonZero(mask) / mask.size
        if not 0 < share < 1:
            continue
        low, noise = _mean_and_deviation(channel, cv2.bitwise_not(mask))
        high, spread = _mean_and_deviation(channel, mask)
        contrast = high - low
        if contrast < max(LEAST_CONTRAST, 3 * noise):  # Otsu divides even pure noise, by 2.7 deviations
            continue
        clarity = contrast / (contrast + 2 * noise + spread / 2 + 2)
        off_border = 1 - cv2.mean(mask, border)[0] / 255
        size = min(1, share / 0.15) ** 0.25  # a speck divides clearly too
        merit = trust * clarity * off_border * size * _skin_likeness(*cv2.mean(thumbnail, mask)[:2])
        # A dark sleeve pulls Otsu's level up past pale fingers. A plain background allows a lower one.
        rise = min(contrast / 2, max(contrast / 3, 4.5 * noise))
        splits.append(_Split(weights, low + rise, low, merit, off_border))
    return sorted(splits, key=lambda split: -split.merit)


def _mean_and_deviation(channel: MatLike, mask: MatLike) -> tuple[float, float]:
    mean, deviation = cv2.meanStdDev(channel, mask=mask)
    return float(mean.item()), float(deviation.item())


def _skin_likeness(red: float, green: float) -> float:
    """Skin of any tone is more red than green, and a shadow is not. Never 0, as a picture may be grey."""
    return min(1.0, max(0.3, (red - green) / (red / 10 + 8)))


@lru_cache(maxsize=64)
def _border(height: int, width: int) -> NDArray[np.uint8]:
    ring = np.ones((height, width), np.uint8)
    ring[1:-1, 1:-1] = 0
    return ring


def _blurred_channel(image: MatLike, split: _Split) -> MatLike:
    return cv2.GaussianBlur(cv2.transform(image, split.weights), (3, 3), 0)


def largest_blobs(mask: NDArray[np.bool_], limit: int) -> list[NDArray[np.bool_]]:
    # Growing the mask rejoins fingers that a ring or a shadow cut off.
    reach = max(mask.shape) // 50 * 2 + 1
    grown = cv2.dilate(mask.astype(np.uint8), np.ones((reach, reach), np.uint8))
    _, labels = cv2.connectedComponents(grown)
    areas = np.bincount(np.asarray(labels, np.int32)[mask], minlength=1)
    least = max(LEAST_AREA * mask.size, LEAST_RIVAL * areas.max())
    return [mask & (labels == label) for label in np.argsort(-areas)[:limit] if areas[label] >= least]


def bounds(blob: NDArray[np.bool_]) -> Box:
    left, top, width, height = cv2.boundingRect(blob.astype(np.uint8))
    return Box(left, top, left + width, top + height)


def _enlarged(box: Box, small: MatLike, image: MatLike) -> Box:
    height, width = image.shape[:2]
    across, down = width / small.shape[1], height / small.shape[0]
    return Box(
        max(0, int(box.left * across)),
        max(0, int(box.top * down)),
        min(width, math.ceil(box.right * across)),
        min(height, math.ceil(box.bottom * down)),
    )


def without_arm(blob: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """One hand's length of the blob, at the end far from where it enters the picture."""
    edge = blob & _border(*blob.shape).astype(bool)
    palm_radius = float(cv2.distanceTransform(np.pad(blob, 1).astype(np.uint8), cv2.DIST_L2, 3).max())
    if edge.sum() < 1.2 * palm_radius:  # too narrow for an arm, so it may be a fingertip
        return blob
    distance = np.asarray(cv2.distanceTransform((~edge).astype(np.uint8), cv2.DIST_L2, 3), np.float32)
    return blob & (distance >= float(distance[blob].max()) - LONGEST_HAND * palm_radius)


def _is_costume(image: MatLike, blob: NDArray[np.bool_]) -> bool:
    """Whether the blob is a whole dancer: small, upright, clear of the frame, and more vivid than skin."""
    box = bounds(blob)
    is_clear = box.left > 0 and box.top > 0 and box.right < blob.shape[1]
    if not is_clear or blob.mean() > 0.1 or box.height < 0.8 * box.width:
        return False
    red, green, _ = np.median(np.asarray(image, np.uint8)[blob], axis=0)
    return bool(green < 0.45 * red)


def _dancers_hands(image: MatLike, costume: NDArray[np.bool_]) -> list[Box]:
    """The ends of outstretched arms, or else the upper body, since hands before it look like the rest."""
    body = bounds(costume)
    tall = body.height
    rows, columns = np.nonzero(costume[: body.top + tall // 2 + 1])
    chest_x, chest_y = int(np.median(columns)), int(np.median(rows))
    # Above the hips there are no feet and no floor.
    left, top = max(0, chest_x - tall), max(0, body.top - tall // 2)
    window = np.s_[top : body.top + tall * 2 // 5 + 1, left : chest_x + tall]
    scene = image[window]
    backdrop = np.full_like(scene, np.median(np.asarray(scene, np.uint8)[::4, ::4], axis=(0, 1)))
    difference = cv2.GaussianBlur(cv2.absdiff(scene, backdrop).max(axis=2), (3, 3), 0)
    otsu, _ = cv2.threshold(difference, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    _, labels = cv2.connectedComponents(((difference > 0.7 * otsu) | costume[window]).astype(np.uint8))
    rows, columns = np.nonzero(np.isin(labels, np.asarray(labels, np.int32)[costume[window]]))
    points = np.column_stack([columns + left, rows + top])
    offsets = points - (chest_x, chest_y)
    hands = []
    for side in (-1, 1):
        reach = np.hypot(*offsets.T) * (side * offsets[:, 0] > 0.25 * tall)
        tip = reach.argmax()
        if 0.35 * tall < reach[tip] < 0.8 * tall:  # nearer is an elbow, and farther is someone else
            x, y = np.rint(points[tip] - offsets[tip] / reach[tip] * tall / 15).astype(int).tolist()
            half = max(1, tall // 10)
            hands.append(Box(x - half, y - half, x + half, y + half))
    (first_x, first_y), (last_x, last_y) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return hands or [Box(first_x, first_y, last_x + 1, last_y + 1)]
