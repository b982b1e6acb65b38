"""The one image reader."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from bench.errors import UserError

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")


def read_image(path: Path, size: int | None) -> NDArray[np.uint8]:
    """Upright RGB of shape (size, size, 3), or of the file's own size for `None`."""
    try:
        with Image.open(path) as image:
            if size is not None:
                image.draft("RGB", (size, size))  # a JPEG then decodes at up to an eighth of its size
            pixels = np.asarray(ImageOps.exif_transpose(image).convert("RGB"))
    except OSError as error:
        raise UserError(f"Cannot read the image {path}: {error}") from error
    return resized(pixels, size)


def resized(pixels: NDArray[np.uint8], size: int | None) -> NDArray[np.uint8]:
    if size is None:
        return pixels
    interpolation = cv2.INTER_AREA if size <= min(pixels.shape[:2]) else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (size, size), interpolation=interpolation), np.uint8)


def grey(pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(..., 3) RGB → (...) luma."""
    return pictures.astype(np.float32) @ np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True)
class ImageFiles:
    root: Path
    names: tuple[str, ...]
    digest: str

    def __len__(self) -> int:
        return len(self.names)

    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        return read_image(self.root / self.names[index], size)
