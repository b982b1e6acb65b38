"""Clips made from still photos by a simulated hand-held camera. The hand itself does not move."""

import os
import zlib
from dataclasses import dataclass
from pathlib import PurePath

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.data.derived import Derived
from bench.data.images import ImageFiles
from bench.digest import value_digest

FRAMES = 8
OWN_SIZE = 256
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float64)
# Each way: radians of roll; the logarithms of zoom and of exposure; pan and tilt, in half sides.
ROLL, ZOOM, EXPOSURE, PAN, KEYSTONE, SHAKE = 0.15, 0.1, 0.12, 0.1, 0.05, 0.008


@dataclass(frozen=True)
class PhotoClips(Derived):
    whole: ImageFiles

    @property
    def digest(self) -> str:
        """It names the data in records, so it stays as it is when the code changes."""
        return value_digest([self.whole.digest, FRAMES, ROLL, ZOOM, EXPOSURE, PAN, KEYSTONE, SHAKE])

    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        """The motion follows from the file's name, so `predict` makes the same clip of the same file."""
        name = PurePath(self.whole.names[index]).stem
        side, rng = size or OWN_SIZE, np.random.default_rng(zlib.crc32(os.fsencode(name)))
        photo = self.whole.read(index, side)
        ends, exposures = np.stack([_framing(rng), _framing(rng)]), rng.uniform(-EXPOSURE, EXPOSURE, 2)
        frames = []
        for time in np.linspace(0, 1, FRAMES):
            corners = ends[0] + time * (ends[1] - ends[0]) + rng.uniform(-SHAKE, SHAKE, 2)
            before, after = ((np.stack([CORNERS, corners]) + 1) * (side - 1) / 2).astype(np.float32)
            matrix = cv2.getPerspectiveTransform(before, after)
            frame = cv2.warpPerspective(photo, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
            frames.append(cv2.convertScaleAbs(frame, alpha=np.exp(np.interp(time, (0, 1), exposures))))
        return np.stack(frames).astype(np.uint8)


def _framing(rng: np.random.Generator) -> NDArray[np.float64]:
    """Where the photo's corners go."""
    roll, zoom = rng.uniform(-ROLL, ROLL), np.exp(rng.uniform(-ZOOM, ZOOM))
    turn = zoom * np.array([(np.cos(roll), np.sin(roll)), (-np.sin(roll), np.cos(roll))])
    corners: NDArray[np.float64] = CORNERS @ turn + rng.uniform(-PAN, PAN, 2)
    return corners + rng.uniform(-KEYSTONE, KEYSTONE, (4, 2))
