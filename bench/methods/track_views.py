"""A track as the CNN-LSTM is shown it: at a fixed length, perhaps augmented, and with its path made plain."""

import numpy as np
from numpy.typing import NDArray

from bench.augment.geometry import warp
from bench.augment.view import Matrix
from bench.methods.tracks import FOUND, PLACES, POSE, Track

MOTION_FEATURES = 31
LEAST_REACH = 0.05
"""A hand that moves less than this share of the frame is still, and its jitter is not enlarged."""


def at_length(track: Track, length: int) -> Track:
    return _at(track, np.linspace(0, 1, length))


def retimed(track: Track, length: int, jitter: float, rng: np.random.Generator) -> Track:
    """With up to `jitter` of it cut from each end, and at an uneven pace."""
    start, end = rng.uniform(0, jitter), 1 - rng.uniform(0, jitter)
    pace = np.exp(rng.uniform(-3, 3) * jitter)
    return _at(track, start + (end - start) * np.linspace(0, 1, length) ** pace)


def single_frame(track: Track, number: int) -> Track:
    motion = track.motion[[number]]
    motion[:, POSE] = 0  # it is measured against other frames
    return Track(track.pictures[number : number + 1], motion)


def moved(track: Track, matrix: Matrix) -> Track:
    """The pictures warped by `matrix`, and the hand's path turned and scaled as they are."""
    motion = track.motion.copy()
    places = motion[:, PLACES].reshape(len(motion), -1, 2)
    centres = places[:, :1]
    turned = (centres - 0.5) @ matrix[:2, :2].T + 0.5
    motion[:, PLACES] = (places - centres + turned).reshape(len(motion), -1) * motion[:, [FOUND]]
    return Track(np.stack([warp(picture, matrix) for picture in track.pictures]), motion)


def motion_features(motion: NDArray[np.float32]) -> NDArray[np.float32]:
    """(T, MOTION_FEATURES): places in the frame and along the clip's own path, their changes, the pose."""
    found = np.flatnonzero(motion[:, FOUND])
    if not len(found):
        return np.zeros((len(motion), MOTION_FEATURES), np.float32)
    times = np.arange(len(motion))
    places = np.column_stack([np.interp(times, found, column) for column in motion[found, PLACES].T])
    offsets = places - places.mean(axis=0)
    path = offsets / max(LEAST_REACH, np.sqrt(2 * np.square(offsets).mean()))
    steps = np.diff(path, axis=0, prepend=path[:1])
    columns = [motion[:, [FOUND]], places - 0.5, path, 2 * steps, path[:, :2] - path[0, :2], motion[:, POSE]]
    return np.hstack([*columns, np.linspace(-1, 1, len(motion))[:, None]]).astype(np.float32)


def _at(track: Track, shares: NDArray[np.float64]) -> Track:
    frames = np.rint(shares * (len(track.motion) - 1)).astype(int)
    return Track(track.pictures[frames], track.motion[frames])
