"""A user's masks, whether they are 0 and 1, 0 and 255, a palette, a colour or transparency."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import ImageOps

from bench.data.cache import evenly_spaced
from bench.data.images import opened_image, resized

Shade = Literal["light", "dark"]

MASKS_LOOKED_AT = 50


def read_marks(path: Path) -> NDArray[np.bool_]:
    """(H, W), true where the mask is light, or where it is opaque if only some of it is."""
    with opened_image(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")) or (
            image.mode in ("1", "L") and not image.has_transparency_data
        ):
            values = np.asarray(image)
        else:
            rgba = np.asarray(image.convert("RGBA"))
            values = rgba[..., 3] if rgba[..., 3].min() < 128 else np.maximum.reduce(rgba[..., :3].T).T
    return np.ascontiguousarray(values > values.max() / 2)


def shade_of_the_hand(paths: Sequence[Path]) -> Shade:
    """Over a whole set, the pictures' borders are mostly background."""
    masks = (read_marks(paths[at]) for at in evenly_spaced(len(paths), MASKS_LOOKED_AT))
    light = [np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]).mean() for mask in masks]
    return "dark" if np.mean(light) > 0.5 else "light"


@dataclass(frozen=True)
class MaskFiles:
    root: Path
    names: tuple[str, ...]
    digest: str
    hand: Shade

    def __len__(self) -> int:
        return len(self.names)

    def read(self, index: int, size: int | None) -> NDArray[np.bool_]:
        """At another size, a pixel is hand if most of its area is."""
        mask = read_marks(self.root / self.names[index]) == (self.hand == "light")
        return resized(mask * np.uint8(255), size) > 127
