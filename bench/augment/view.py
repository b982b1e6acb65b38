"""A sample on its way through a policy."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
"""(H, W, 3) uint8 RGB, or (H, W) uint8. OpenCV's stubs do not keep an array's dtype."""

Matte = NDArray[Any]
"""(H, W) float32 in 0..1."""

Matrix = NDArray[Any]
"""(3, 3): where each pixel goes."""

WHITE = 255


class View(NamedTuple):
    frames: list[Pixels]
    """One for an image."""
    masks: list[NDArray[np.bool_]]
    """None at all, one for the whole sample, or one for each frame."""

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in OpenCV's order."""
        height, width = self.frames[0].shape[:2]
        return width, height

    @property
    def side(self) -> int:
        """What lengths in the settings are fractions of."""
        return min(self.size)

    def repainted(self, paint: Callable[..., Pixels], *arguments: object) -> "View":
        """Each frame becomes `paint(frame, *arguments)`, and the masks stay."""
        return View([paint(frame, *arguments) for frame in self.frames], self.masks)
