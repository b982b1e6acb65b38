"""One segment's keyframes, as JPEG files in a scratch folder."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.errors import UserError
from bench.ingest.segments import Segment
from bench.vision.hands import Box, hand_boxes, square_crop
from bench.vision.keyframes import CANDIDATES_PER_SECOND, Scores, keyframes
from bench.vision.video import open_video

JPEG_QUALITY = 92
ROUNDING_SECONDS = 1
"""How far past the video's end a segment may end."""


@dataclass(frozen=True)
class Choices:
    every: float
    """Seconds of video for each keyframe."""
    most: int | None
    """Keyframes from one segment."""
    hands: int
    """Crops from one keyframe. With 0, the whole frame is kept."""
    find_hands: Callable[[NDArray[np.uint8], int], list[Box]] = hand_boxes


@dataclass(frozen=True)
class Shot:
    """A keyframe, and its files. A file with no box is the whole frame."""

    time: float
    scores: Scores
    files: dict[Path, Box | None]


def extract(
    segment: Segment, choices: Choices, scratch: Path, on_progress: Callable[[float], None]
) -> list[Shot]:
    """Best first. `on_progress` is told what share of the segment is done."""
    shots: list[Shot] = []
    with open_video(segment.video) as video:
        length = _length(segment, video.duration)
        every = max(choices.every, length / choices.most) if choices.most and length else choices.every
        frames = video.frames(segment.start, segment.end, max(CANDIDATES_PER_SECOND, 1 / every))
        for keyframe in keyframes(frames, every, segment.start):
            files: dict[Path, Box | None] = {}
            for image, box in _crops(keyframe.frame.rgb(), choices):
                file = scratch / f"{len(shots)}-{len(files)}.jpg"
                _write_jpeg(file, image)
                files[file] = box
            shots.append(Shot(keyframe.frame.time, keyframe.scores, files))
            on_progress((keyframe.frame.time - segment.start) / length if length else 0)
    if not shots:
        raise UserError(f"{segment.origin}{segment.video} gave no keyframe: it is blank, or too short.")
    return sorted(shots, key=lambda shot: -shot.scores.overall)[: choices.most]


def _length(segment: Segment, duration: float | None) -> float | None:
    is_open_ended = math.isinf(segment.end)
    if duration is None:
        return None if is_open_ended else segment.end - segment.start
    if segment.start >= duration or (not is_open_ended and segment.end > duration + ROUNDING_SECONDS):
        raise UserError(
            f"{segment.origin}{segment.video} lasts {duration:.1f} s, but the row reaches "
            f"{segment.start if is_open_ended else segment.end:g} s. Times are seconds, m:ss or h:mm:ss."
        )
    return min(segment.end, duration) - segment.start


def _crops(image: NDArray[np.uint8], choices: Choices) -> Iterator[tuple[NDArray[np.uint8], Box | None]]:
    boxes = choices.find_hands(image, choices.hands) if choices.hands else []
    if not boxes:
        yield image, None
    for box in boxes:
        yield square_crop(image, box), box


def _write_jpeg(path: Path, image: NDArray[np.uint8]) -> None:
    # Not imwrite, which fails silently and, on Windows, on any path outside ASCII.
    _, data = cv2.imencode(
        ".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY]
    )
    path.write_bytes(data.tobytes())
