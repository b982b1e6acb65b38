"""Which way the moving thing in a clip goes, by dense optical flow. No hand has to be found."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

CHANGE_WINDOW = 7
SMALLEST_FRAME = 32
"""Pixels a side, for the flow's pyramid."""


def steps(frames: Sequence[NDArray[np.uint8]]) -> NDArray[np.float32]:
    """(T − 1, 2): pixels right and down from each frame to the next, less the camera's own motion."""
    flow_between = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    flow_between.setFinestScale(1)
    found = np.zeros((len(frames) - 1, 2), np.float32)
    for step, pair in zip(found, pairwise(frames), strict=True):
        before, after = (cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in pair)
        field = np.asarray(flow_between.calc(before, after, np.empty(0)), np.float32)[::2, ::2].reshape(-1, 2)
        field -= np.median(field, axis=0)  # most of a picture is background
        # Flow is a guess where a wall is plain, so it counts only where the picture has changed.
        change = cv2.blur(cv2.absdiff(*pair).max(axis=2), (CHANGE_WINDOW, CHANGE_WINDOW))[::2, ::2].ravel()
        weights = change * np.linalg.norm(field, axis=1)
        step[:] = weights @ field / (weights.sum() + 1e-6)
    return found


def headings(moves: NDArray[np.float32], length: int) -> NDArray[np.float32]:
    """(length, 2): the path's direction, whatever its size and pace. A pause is short of unit length."""
    path = np.cumsum([(0, 0), *moves], axis=0)
    times = np.linspace(0, len(moves), length)
    velocity = np.gradient([np.interp(times, np.arange(len(path)), axis) for axis in path.T], axis=1).T
    speed = np.linalg.norm(velocity, axis=1, keepdims=True)
    return np.asarray(velocity / (speed + speed.mean() / 2 + 1e-9), np.float32)
