"""The one image reader."""

import mimetypes
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from bench.errors import UserError

IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".bmp"),
    *(".tif", ".tiff", ".heic", ".heif", ".avif", ".gif"),
)
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "HEIF", "AVIF", "GIF")
"""A file's content says which, whatever its name. Pillow knows more, and hands some to other programs."""
MOST_PIXELS = 120_000_000
LUMA = (0.299, 0.587, 0.114)

pillow_heif.register_heif_opener()
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # our own limit stands in for it


@contextmanager
def opened_image(path: Path) -> Iterator[Image.Image]:
    """Not yet decoded. Whatever goes wrong with the file inside the block becomes a `UserError`."""
    too_large = UserError(f"{path} is past the limit of {MOST_PIXELS:,} pixels. Save it smaller.")
    try:
        with Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        why = "it is not a picture, or its start is damaged" if path.stat().st_size else "it is empty"
        raise UserError(f"Cannot read the image {path}: {why}.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # each decoder has its own
        raise UserError(
            f"Cannot read the image {path}: {getattr(error, 'strerror', None) or error}."
        ) from error


def is_picture(root: Path, name: str) -> bool:
    """By its ending. Where that names no type of file, as in `IMG 2.1` or `x.jpg_large`, by its content."""
    if name.lower().endswith(IMAGE_SUFFIXES):
        return True
    if mimetypes.guess_type(name)[0] or not (root / name).is_file():
        return False
    with suppress(UserError), opened_image(root / name):
        return True
    return False


def read_image(path: Path, size: int | None) -> NDArray[np.uint8]:
    """Upright RGB of shape (size, size, 3), or of the file's own size for `None`."""
    with opened_image(path) as image:
        if size is not None and image.format != "HEIF":
            image.draft("RGB", (size, size))  # a JPEG then decodes at up to an eighth of its size
        ImageOps.exif_transpose(image, in_place=True)
        return resized(as_rgb(image), size)


def upright_size(path: Path) -> tuple[int, int]:
    """Width and height."""
    with opened_image(path) as image:
        # Pillow turns a TIFF as it opens it.
        is_turned = image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.height, image.width) if is_turned else image.size


def as_rgb(image: Image.Image) -> NDArray[np.uint8]:
    """What is transparent becomes white."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255
        values = np.asarray(image)
        white = 65535 if image.mode != "F" and values.max() > 255 else 255 if values.max() > 1 else 1
        image = Image.fromarray(np.rint(values * (255 / white)).clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def resized(pixels: NDArray[np.uint8], size: int | None) -> NDArray[np.uint8]:
    if size is None:
        return pixels
    interpolation = cv2.INTER_AREA if size <= min(pixels.shape[:2]) else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (size, size), interpolation=interpolation), np.uint8)


def mask_at(matte: NDArray[Any], size: Sequence[int]) -> NDArray[np.bool_]:
    """An (h, w) answer in 0..1, at a width and height."""
    return np.asarray(cv2.resize(np.asarray(matte, np.float32), tuple(size)) > 0.5)


def grey(pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(..., 3) RGB → (...) luma."""
    return pictures.astype(np.float32) @ np.array(LUMA, np.float32)


@dataclass(frozen=True)
class ImageFiles:
    root: Path
    names: tuple[str, ...]
    digest: str

    def __len__(self) -> int:
        return len(self.names)

    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        return read_image(self.root / self.names[index], size)
