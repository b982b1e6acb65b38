"""Many small captioned pictures on one sheet, without Matplotlib."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

TILE = 128
CAPTION = 14
COLUMNS = 12

Tile = tuple[NDArray[np.uint8] | None, str]


def sheet_of(tiles: Sequence[Tile]) -> Image.Image:
    rows = max(1, math.ceil(len(tiles) / COLUMNS))
    sheet = Image.new("RGB", (TILE * max(1, min(len(tiles), COLUMNS)), rows * (TILE + CAPTION)))
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default_imagefont()
    for index, (picture, caption) in enumerate(tiles):
        left, top = index % COLUMNS * TILE, index // COLUMNS * (TILE + CAPTION)
        if picture is not None:
            sheet.paste(Image.fromarray(picture), (left, top))
        # The built-in font has Latin letters only, six pixels wide.
        draw.text((left + 2, top + TILE), caption.encode("ascii", "replace").decode()[: TILE // 6], font=font)
    return sheet
