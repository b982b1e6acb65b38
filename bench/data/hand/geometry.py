"""The view frame and rotations in it.

The view frame has x to the right, y up and z towards the camera. The hand's own frame coincides with it
when a right hand faces the camera with its fingers up: x to the thumb, y to the fingers, z out of the palm.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Triple = tuple[float, float, float]

X, Y, Z = range(3)


def rotation(axis: int, degrees: float) -> Floats:
    """The (3, 3) right-handed rotation about one axis."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    i, j = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[i, i], matrix[i, j], matrix[j, i], matrix[j, j] = cos, -sin, sin, cos
    return matrix


def attitude(roll: float, pitch: float, yaw: float) -> Floats:
    """The (3, 3) rotation that yaws about y, tips y towards the camera, then rolls anticlockwise."""
    return rotation(Z, roll) @ rotation(X, pitch) @ rotation(Y, yaw)


def direction(bearing: float, elevation: float) -> Floats:
    """The (3,) unit vector `bearing` degrees anticlockwise from x and `elevation` towards the camera."""
    return (rotation(Z, bearing) @ rotation(Y, -elevation))[:, X]


def triple(values: Floats) -> Triple:
    """A (3,) array in a form that a frozen dataclass can compare and hash."""
    first, second, third = values.tolist()
    return first, second, third
