"""Unreadable files and near copies by ImageHash: `python -m bench.speed.peers.hashing PHOTOS_DIR OUT.csv`."""

import sys
from collections import Counter
from pathlib import Path

import imagehash
import numpy as np
from PIL import Image

MOST_BITS_APART = 4


def main(photos: Path, out: Path) -> None:
    hashes = {}
    for path in sorted(photos.rglob("*.jpg")):
        try:
            hashes[path] = int(str(imagehash.phash(Image.open(path))), 16)
        except OSError:
            print("Unreadable:", path)
    print(Counter(path.parent.name for path in hashes))
    bits = np.array(list(hashes.values()), np.uint64)
    with out.open("w") as table:
        print("path", file=table)
        for path, own in zip(hashes, bits, strict=True):
            if (np.bitwise_count(bits ^ own) <= MOST_BITS_APART).sum() > 1:
                print(path.name, file=table)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
