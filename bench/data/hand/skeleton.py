"""Forward kinematics: from joint angles to the 21 joints."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .geometry import Floats, X, Y, Z, attitude, direction, rotation
from .performer import Performer
from .pose import Pose

# In mm, a row for each digit from the thumb on. A last bone ends in the middle of the fingertip's flesh.
DIGIT_ROOTS = np.array([(18, 20, 6), (26, 87, 0), (5, 91, -2), (-14, 86, 0), (-31, 77, 3)], dtype=np.float64)
BONE_LENGTHS = np.array(
    [(42, 31, 21), (43, 25, 18), (47, 29, 19), (44, 27, 19), (35, 20, 17)], dtype=np.float64
)
FOREARM_LENGTH = 230.0


@dataclass(frozen=True)
class Skeleton:
    """Positions in mm, with the wrist at the origin."""

    digits: Floats  # (5, 4, 3): each digit's joints, from root to tip
    bone_axes: Floats  # (5, 3, 3, 3): each bone's axes as columns, y along it and z out of its pad
    palm_axes: Floats  # (3, 3): takes a point of the average palm to this one, so it scales as well as turns
    elbow: Floats  # (3,)

    @property
    def joints(self) -> Floats:
        """(21, 3): the wrist, then four joints each of thumb, index, middle, ring and little finger."""
        return np.vstack([np.zeros(3), self.digits.reshape(20, 3)])

    def turned(self, turn: Floats) -> Skeleton:
        """This skeleton after a (3, 3) rotation about the wrist."""
        return Skeleton(self.digits @ turn.T, turn @ self.bone_axes, turn @ self.palm_axes, turn @ self.elbow)


def articulate(pose: Pose, performer: Performer) -> Skeleton:
    """The performer's bones at exactly these angles, in the view frame."""
    held = pose.orientation
    hand_axes = attitude(held.roll, held.pitch, held.yaw)
    palm_axes = hand_axes * (performer.palm_width, 1, 1) * performer.hand_size

    bone_axes = np.empty((5, 3, 3, 3))
    for axes, digit in zip(bone_axes, pose.digits, strict=True):
        axes[0] = hand_axes @ rotation(X, digit.base) @ rotation(Z, -digit.spread) @ rotation(Y, digit.twist)
        axes[1] = axes[0] @ rotation(X, digit.middle)
        axes[2] = axes[1] @ rotation(X, digit.tip)

    lengths = BONE_LENGTHS * np.array(performer.digit_lengths)[:, None] * performer.hand_size
    roots = DIGIT_ROOTS @ palm_axes.T
    steps = np.concatenate([roots[:, None], bone_axes[..., Y] * lengths[..., None]], axis=1)
    elbow = FOREARM_LENGTH * performer.hand_size * direction(held.arm_bearing, held.arm_elevation)
    return Skeleton(steps.cumsum(axis=1), bone_axes, palm_axes, elbow)
