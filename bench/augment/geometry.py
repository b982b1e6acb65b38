"""Flips, rotation and scale: GAMNet's equations 1 to 4.

Each is a matrix on (x, y, 1), so that their product resamples a picture once, and moves its mask alike.
"""

import cv2
import numpy as np
from pydantic import Field

from bench.augment.chance import Share, either_way
from bench.augment.policy import Augmentation
from bench.augment.view import Matrix, Pixels, View


def horizontal_flip(width: int) -> Matrix:
    """Equation 1: x → w − x − 1."""
    return np.array([[-1.0, 0, width - 1], [0, 1, 0], [0, 0, 1]])


def vertical_flip(height: int) -> Matrix:
    """Equation 2: y → h − y − 1."""
    return np.array([[1.0, 0, 0], [0, -1, height - 1], [0, 0, 1]])


def rotation(width: int, height: int, degrees: float, scale: float = 1) -> Matrix:
    """Equations 3 and 4, about the centre. As y points down, a positive angle turns clockwise."""
    matrix = np.eye(3)
    matrix[:2] = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), -degrees, scale)
    return matrix


def translation(right: float, down: float) -> Matrix:
    return np.array([[1.0, 0, right], [0, 1, down], [0, 0, 1]])


def warp(image: Pixels, matrix: Matrix, interpolation: int = cv2.INTER_LINEAR) -> Pixels:
    size = image.shape[1], image.shape[0]
    return cv2.warpAffine(image, matrix[:2], size, flags=interpolation, borderMode=cv2.BORDER_REPLICATE)


class Pose(Augmentation):
    """Each change is drawn uniformly, up to its setting either way."""

    rotation: float = Field(ge=0, le=180)
    """Degrees."""
    shift: float = Field(ge=0, le=0.5)
    """A fraction of the side."""
    scale: float = Field(ge=0, le=0.9)

    def draw_matrix(self, width: int, height: int, rng: np.random.Generator) -> Matrix:
        anticlockwise, zoom = either_way(self.rotation, rng), 1 + either_way(self.scale, rng)
        right, down = either_way(self.shift * width, rng), either_way(self.shift * height, rng)
        return translation(right, down) @ rotation(width, height, -anticlockwise, zoom)

    def apply(self, view: View, rng: np.random.Generator) -> View:
        matrix = self.draw_matrix(*view.size, rng)
        return View(
            [warp(frame, matrix) for frame in view.frames],
            [warp(mask.view(np.uint8), matrix, cv2.INTER_NEAREST).view(np.bool_) for mask in view.masks],
        )


class Geometry(Pose):
    horizontal_flip: Share
    """A probability, as is the next."""
    vertical_flip: Share

    def draw_matrix(self, width: int, height: int, rng: np.random.Generator) -> Matrix:
        matrix = super().draw_matrix(width, height, rng)
        if rng.random() < self.horizontal_flip:
            matrix = matrix @ horizontal_flip(width)
        if rng.random() < self.vertical_flip:
            matrix = matrix @ vertical_flip(height)
        return matrix
