"""A hand through a clip: frames → masks → keypoint maps, place and pose."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from bench.cores import cores
from bench.data.inputs import Inputs
from bench.data.streams import in_blocks
from bench.methods.base import Method
from bench.vision.hand_shape import MAP_NAMES, HandShape, describe, pose_between
from bench.vision.pose import euler_distance, quaternion_distance
from bench.vision.settings import KeypointSettings

FRAMES_AT_ONCE = 32
LAYERS = len(MAP_NAMES) + 1

# The columns of a track's motion.
FOUND = 0
PLACES = slice(1, 7)
"""x and y of the hand's centre, of its box's top left corner, and of its bottom right one."""
POSE = slice(7, 16)
"""Whether one was fitted; its six parameters against the frame before; and two distances from the first."""
MOTION_COLUMNS = 16


@dataclass(frozen=True)
class Sighting:
    matte: NDArray[np.float32]
    hand: HandShape | None


@dataclass(frozen=True)
class Track:
    pictures: NDArray[np.uint8]
    """(T, S, S, channels). From a tracker: the keypoint maps, and then the mask of the whole frame."""
    motion: NDArray[np.float32]
    """(T, MOTION_COLUMNS), all zero in a frame with no hand."""

    def packed(self) -> NDArray[np.uint8]:
        """As one array, for the cache."""
        return np.hstack([self.motion.view(np.uint8), self.pictures.reshape(len(self.motion), -1)])

    @classmethod
    def unpacked(cls, packed: NDArray[np.uint8], size: int) -> "Track":
        motion, pictures = np.hsplit(packed, [4 * MOTION_COLUMNS])
        return cls(pictures.reshape(len(packed), size, size, -1), motion.copy().view(np.float32))


@dataclass(frozen=True)
class Tracker:
    segmenter: Method
    settings: KeypointSettings
    map_size: int

    def sightings(self, frames: Iterable[NDArray[np.uint8]]) -> Iterator[Sighting]:
        """One for each frame. Only a few frames are held at a time."""

        def sighting(frame: NDArray[np.uint8], matte: NDArray[Any]) -> Sighting:
            matte = np.asarray(matte, np.float32)
            return Sighting(matte, describe(frame, matte, self.settings, self.map_size))

        with ThreadPoolExecutor(cores()) as pool:
            for block in in_blocks(frames, FRAMES_AT_ONCE):
                yield from pool.map(sighting, block, list(self.segmenter.predict(Inputs.of(block))))

    def pictures(self, sighting: Sighting) -> NDArray[np.uint8]:
        size = self.map_size, self.map_size
        mask = cv2.resize((sighting.matte > 0.5) * np.uint8(255), size, interpolation=cv2.INTER_AREA)
        maps = sighting.hand.maps if sighting.hand else np.zeros((*size, len(MAP_NAMES)), np.uint8)
        return np.dstack([maps, mask]).astype(np.uint8)

    def track(self, frames: Iterable[NDArray[np.uint8]]) -> Track:
        pictures, motion = [], []
        previous, start = None, Rotation.identity()
        turned = start
        for sighting in self.sightings(frames):
            pictures.append(self.pictures(sighting))
            motion.append(row := np.zeros(MOTION_COLUMNS, np.float32))
            if (hand := sighting.hand) is None:
                continue
            row[FOUND], row[PLACES] = 1, [*hand.centre, *hand.box]
            if previous and (pose := pose_between(previous, hand, self.settings.least_cosine)):
                turned = pose.rotation * turned
                row[POSE][:7] = 1, *pose.rotation.as_rotvec(), np.log(pose.scale), *pose.shift
            row[POSE][7:] = (
                euler_distance(start.as_euler("xyz"), turned.as_euler("xyz")),
                quaternion_distance(start.as_quat(), turned.as_quat()),
            )
            previous = hand
        return Track(np.stack(pictures), np.stack(motion))
