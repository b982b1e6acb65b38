"""Keyframes: the best frame of each stretch of time, by sharpness, stillness and novelty."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise

import cv2
from cv2.typing import MatLike

from bench.vision.hands import reduced
from bench.vision.video import Frame

CANDIDATES_PER_SECOND = 10
DETAIL_SIDE = 480
THUMBNAIL_SIZE = (48, 48)
REMEMBERED = 16
"""How many earlier keyframes a frame is compared with."""
# What scores a half, each a root mean square of grey levels.
HALF_SHARP = 20
HALF_STILL = 40
"""Per second."""
HALF_NOVEL = 4
SAME_LEVELS = 4
"""Thumbnails that differ nowhere by more than this are one picture."""


@dataclass(frozen=True)
class Scores:
    """Each in 0..1, and higher is better."""

    sharpness: float
    stillness: float
    novelty: float

    @property
    def overall(self) -> float:
        """The geometric mean, so that no score makes up for the lack of another."""
        return math.cbrt(self.sharpness * self.stillness * self.novelty)


@dataclass(frozen=True)
class Keyframe:
    frame: Frame
    scores: Scores


@dataclass(frozen=True)
class _Candidate:
    frame: Frame
    thumbnail: MatLike
    sharpness: float


def keyframes(frames: Iterable[Frame], every: float, start: float = 0) -> Iterator[Keyframe]:
    """The best frame of each `every` seconds from `start`, in order. Blanks and repeats never count."""
    earlier: deque[MatLike] = deque(maxlen=REMEMBERED)
    candidates = _with_stillness(map(_measured, frames))
    for _, window in groupby(candidates, lambda pair: (pair[0].frame.time - start) // every):
        scored = (
            (candidate, Scores(candidate.sharpness, stillness, novelty))
            for candidate, stillness in window
            if (novelty := _novelty(candidate.thumbnail, earlier))
        )
        if best := max(scored, key=lambda pair: pair[1].overall, default=None):
            candidate, scores = best
            earlier.append(candidate.thumbnail)
            yield Keyframe(candidate.frame, scores)


def _measured(frame: Frame) -> _Candidate:
    grey = reduced(frame.luma(), DETAIL_SIDE)
    edges = cv2.norm(cv2.Laplacian(grey, cv2.CV_16S)) / math.sqrt(grey.size)
    thumbnail = cv2.resize(reduced(grey, 3 * THUMBNAIL_SIZE[0]), THUMBNAIL_SIZE)
    return _Candidate(frame, thumbnail, edges / (edges + HALF_SHARP))


def _with_stillness(candidates: Iterator[_Candidate]) -> Iterator[tuple[_Candidate, float]]:
    """A pose is held if it is like both the frame before it and the frame after it."""
    speed_before: list[float] = []
    for candidate, following in pairwise(chain(candidates, [None])):
        assert candidate is not None
        speed_after = [_speed(candidate, following)] if following else []
        yield candidate, HALF_STILL / (HALF_STILL + max(speed_before + speed_after, default=0))
        speed_before = speed_after


def _speed(first: _Candidate, second: _Candidate) -> float:
    seconds = max(second.frame.time - first.frame.time, 0.001)
    return _distance(first.thumbnail, second.thumbnail) / seconds


def _distance(first: MatLike, second: MatLike) -> float:
    return cv2.norm(first, second) / math.sqrt(first.size)


def _novelty(thumbnail: MatLike, earlier: Iterable[MatLike]) -> float:
    """How unlike the nearest earlier keyframe it is: 1 for the first, and 0 for a repeat or a blank."""
    darkest, lightest, _, _ = cv2.minMaxLoc(thumbnail)
    if lightest - darkest <= SAME_LEVELS:
        return 0
    nearest = min(earlier, key=lambda other: cv2.norm(thumbnail, other), default=None)
    if nearest is None:
        return 1
    if cv2.norm(thumbnail, nearest, cv2.NORM_INF) <= SAME_LEVELS:
        return 0
    distance = _distance(thumbnail, nearest)
    return distance / (distance + HALF_NOVEL)
