"""Blurs made of two box filters, whose cost does not grow with their width as a Gaussian's does."""

import cv2
import numpy as np
from numpy.typing import NDArray

from .geometry import Floats


def blur(field: Floats, pixels: float) -> Floats:
    """An (h, w) field blurred by boxes about `pixels` wide."""
    box = (int(pixels) | 1,) * 2
    return np.asarray(cv2.blur(cv2.blur(field, box), box), np.float32)


def blur_within(field: Floats, region: NDArray[np.bool_], pixels: float) -> Floats:
    """As `blur`, but averaging only the pixels of an (h, w) region."""
    weight = region.astype(np.float32)
    return blur(field * weight, pixels) / np.maximum(blur(weight, pixels), 1e-4)
