"""Open every file once, to learn which cannot be read and which are copies. That is kept in the cache."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.code_digest import code_digest
from bench.data.cache import cached_items, in_threads
from bench.data.dataset import Source
from bench.data.duplicates import READ_AT, THUMBNAIL, Numbers, are_the_same, likeness, signature
from bench.data.images import ImageFiles, upright_size
from bench.data.masks import MaskFiles
from bench.digest import file_digest, value_digest
from bench.errors import UserError

SHAPE_TOLERANCE = 0.02


@dataclass(frozen=True)
class Scan:
    errors: dict[int, str]
    same_bytes: list[int]
    """For each file, the first with its bytes."""
    alike: list[int]
    """The first that a chain of near-duplicates joins it to. Only pictures are compared by their looks."""
    rival: list[int]
    """The same picture in other bytes under another label, or else -1."""


def scan(
    root: Path, names: Sequence[str], labels: Sequence[str], source: Source, masks: MaskFiles | None
) -> Scan:
    def look(index: int) -> NDArray[np.float32] | UserError | None:
        try:
            if not isinstance(source, ImageFiles):
                source.read(index, THUMBNAIL)
                return None
            if masks:
                _check_mask(root / names[index], masks, index)
            return signature(source.read(index, READ_AT))
        except UserError as error:
            return error

    def compute(_: object) -> list[Numbers]:
        signatures = np.zeros((len(names), THUMBNAIL**2 * isinstance(source, ImageFiles)), np.float32)
        failed = np.zeros(len(names), np.int64)
        for index, found in enumerate(in_threads(look, len(names), "Checking files")):
            failed[index] = isinstance(found, UserError)
            if isinstance(found, np.ndarray):
                signatures[index] = found
        same_bytes = np.array(_same_bytes(root, names))
        if not signatures.size:
            return [np.stack([failed, same_bytes, same_bytes, np.full(len(names), -1)])]
        found_alike = likeness(signatures, np.unique(labels, return_inverse=True)[1])
        rival = found_alike.rival
        for index in np.flatnonzero(rival >= 0).tolist():
            if not are_the_same(source.read(index, READ_AT), source.read(int(rival[index]), READ_AT)):
                rival[index] = -1
        # A flat picture correlates with nothing, not even with its copy.
        return [np.stack([failed, same_bytes, found_alike.first[same_bytes], rival])]

    code = code_digest([__name__, type(source).__module__])
    recipe = value_digest([source.digest, masks and masks.digest, list(labels), code])
    failed, same_bytes, alike, rival = cached_items(recipe, [0], compute)[0]
    return Scan(
        {
            at: str(error)
            for at in np.flatnonzero(failed).tolist()
            if isinstance(error := look(at), UserError)
        },
        same_bytes.tolist(),
        alike.tolist(),
        rival.tolist(),
    )


def _check_mask(photo: Path, masks: MaskFiles, index: int) -> None:
    (width, height), shape = upright_size(photo), masks.read(index, None).shape
    if abs(shape[1] / shape[0] * height / width - 1) > SHAPE_TOLERANCE:
        raise UserError(
            f"{photo} is {width}×{height} when upright, but its mask {masks.names[index]} is "
            f"{shape[1]}×{shape[0]}."
        )


def _same_bytes(root: Path, names: Sequence[str]) -> list[int]:
    sizes = [(root / name).stat().st_size for name in names]
    counts, first = Counter(sizes), dict[object, int]()
    contents = (
        size if counts[size] == 1 else file_digest(root / name)
        for name, size in zip(names, sizes, strict=True)
    )
    return [first.setdefault(content, at) for at, content in enumerate(contents)]
