"""A hand shape and the way it is held, as angles in degrees."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .geometry import Floats


class Digit(NamedTuple):
    """Flexion of three joints from the palm outwards, and two more turns of the first.

    The joints are MCP, PIP and DIP for a finger, and CMC, MCP and IP for the thumb.
    """

    base: float
    middle: float
    tip: float
    spread: float = 0.0  # towards the thumb's side
    twist: float = 0.0  # about the bone; negative turns the pad towards the little finger


class Orientation(NamedTuple):
    """All zeros is palm to the camera and fingers up, with the elbow straight to the right."""

    roll: float = 0.0  # anticlockwise in the picture
    pitch: float = 0.0  # fingers towards the camera
    yaw: float = 0.0  # thumb away from the camera
    arm_bearing: float = 0.0  # of the elbow from the wrist, anticlockwise
    arm_elevation: float = 0.0  # of the elbow, towards the camera


@dataclass(frozen=True)
class Pose:
    thumb: Digit
    index: Digit
    middle: Digit
    ring: Digit
    little: Digit
    orientation: Orientation

    @property
    def digits(self) -> tuple[Digit, ...]:
        return self.thumb, self.index, self.middle, self.ring, self.little

    @property
    def angles(self) -> Floats:
        """(6, 5): a row for each digit from the thumb on, then the orientation."""
        return np.array([*self.digits, self.orientation], dtype=np.float64)

    def offset(self, degrees: Floats) -> Pose:
        """This pose with (6, 5) `degrees` added to its angles."""
        *digits, orientation = (self.angles + degrees).tolist()
        thumb, index, middle, ring, little = (Digit(*row) for row in digits)
        return Pose(thumb, index, middle, ring, little, Orientation(*orientation))

    def blend(self, other: Pose, t: float) -> Pose:
        """The pose a fraction `t` of the way to `other`. Digits may pass through each other on the way."""
        return self.offset(t * (other.angles - self.angles))


# The thumb and index finger vary least, because several mudras need them to stay in contact.
_LOOSENESS = np.array(
    [
        Digit(1.5, 2, 4, spread=1.5, twist=2),
        Digit(2, 2.5, 4, spread=1.5, twist=1),
        Digit(4, 4, 4, spread=1.5, twist=1),
        Digit(4, 4, 4, spread=2, twist=1),
        Digit(5, 4, 4, spread=3, twist=1),
        Orientation(4, 4, 5, arm_bearing=10, arm_elevation=7),
    ]
)


def draw_offsets(rng: np.random.Generator) -> Floats:
    """(6, 5) departures from a pose, small enough to leave it the same mudra."""
    offsets: Floats = _LOOSENESS * rng.standard_normal(_LOOSENESS.shape).clip(-2, 2)
    return offsets
