"""Recordings of a hand sensor: (T, 32, 3) float32, the left hand's 16 joints and then the right hand's.

Positions are millimetres in the Leap Motion's frame: x to the user's right, y up from the sensor, and z
toward the user. Frames are evenly spaced in time. A hand that is not seen is all zeros.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Joints = NDArray[np.float32]

RATE = 50
"""Frames a second. It is below any sensor's, so that a recording's own rate does not show."""
SIDES = ("left", "right")
DIGITS = ("thumb", "index", "middle", "ring", "pinky")
NAMES = ("palm", *(f"{digit}{joint}" for digit in DIGITS for joint in ("mcp", "pip", "tip")))
PALM = 0
MCP, PIP, TIP = (np.arange(first, len(NAMES), 3) for first in (1, 2, 3))
MIDDLE_OF_THE_VIEW = np.array([0, 200, 0], np.float32)


def by_hand(joints: Joints) -> Joints:
    """(..., 32, 3) → (..., 2, 16, 3)."""
    return joints.reshape(*joints.shape[:-2], len(SIDES), len(NAMES), 3)


def is_seen(joints: Joints) -> NDArray[np.bool_]:
    """(..., 32, 3) → (..., 2)."""
    return np.asarray(by_hand(joints).any(axis=(-2, -1)))


def acting_hand(joints: Joints) -> Joints:
    """(T', 16, 3): in each frame that has a hand, the right one, or else the left."""
    seen = is_seen(joints)
    frames = np.flatnonzero(seen.any(axis=1))
    return np.asarray(by_hand(joints)[frames, seen[frames, 1].astype(int)])


def centred(joints: Joints) -> Joints:
    seen, hands = is_seen(joints), by_hand(joints)
    offset = MIDDLE_OF_THE_VIEW - hands[seen][:, PALM].mean(axis=0)
    return np.asarray((hands + offset) * seen[..., None, None], np.float32).reshape(joints.shape)


def resampled(seconds: NDArray[Any], joints: NDArray[Any]) -> Joints:
    """At `RATE`, from frames at rising times. No hand is made up across a gap in which it was not seen."""
    times = np.arange(0, seconds[-1] - seconds[0] + 1e-9, 1 / RATE)
    places = np.interp(times, seconds - seconds[0], np.arange(len(seconds)))
    before, after = np.floor(places).astype(int), np.ceil(places).astype(int)
    between = joints[before] + (places - before)[:, None, None] * (joints[after] - joints[before])
    seen = is_seen(joints[before]) & is_seen(joints[after])
    return np.asarray(by_hand(between) * seen[..., None, None], np.float32).reshape(between.shape)
