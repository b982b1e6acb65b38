"""Small folders of pictures for tests."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from bench.data.hand import photograph

CLASSES = ("Alapadma", "Suchi")


def pattern(seed, side=96):
    return cv2.resize(np.random.default_rng(seed).integers(220, size=(6, 6, 3), dtype=np.uint8), (side, side))


def save(path, pixels, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(path, **options)


def picture(path, seed, side=96, gain=1.0):
    save(path, (pattern(seed, side) * gain).astype(np.uint8))


def hands(root, people="abcdefgh", classes=CLASSES):
    """`<class>/<person>_<take>.jpg`"""
    for name in classes:
        for person in people:
            for take in range(2):
                save(f"{root}/{name}/{person}_{take}.jpg", photograph(name, ord(person), take, 0, 48).image)
