"""Find copies of one picture that differ in size, compression or exposure."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bench.code_digest import code_digest
from bench.data.cache import cached_items, decoded, in_order
from bench.data.dataset import Source
from bench.data.images import grey, resized
from bench.digest import value_digest

THUMBNAIL = 32
LEAST_CORRELATION = 0.98
"""At 0.95, different performers' photos of one mudra are joined."""
BLOCK = 512


def first_copies(source: Source) -> list[int]:
    """For each picture, the index of the first one that a chain of near-duplicates joins it to."""
    recipe = value_digest([source.digest, code_digest([__name__, type(source).__module__])])
    first: list[int] = cached_items(recipe, [0], lambda _: [_clusters(source)])[0].tolist()
    return first


def _clusters(source: Source) -> NDArray[np.int64]:
    # SciPy is slow to import, and a planner with a warm cache does not need it.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(source)
    cluster = np.arange(count)
    for left, right in _similar_pairs(_signatures(source)):
        links = coo_array((np.ones(len(left), bool), (cluster[left], cluster[right])), shape=(count, count))
        cluster = connected_components(links, directed=False)[1][cluster]
    _, first, member_of = np.unique(cluster, return_index=True, return_inverse=True)
    return first[member_of]


def _signatures(source: Source) -> NDArray[np.float32]:
    """(N, pixels) grey thumbnails, centred and of unit length, so that a dot product is a correlation."""
    # A JPEG that is decoded straight to this size is off by a fraction of a pixel, which hides some pairs.
    thumbnails = (resized(picture, THUMBNAIL) for picture in decoded(source, 4 * THUMBNAIL))
    values = np.stack([grey(thumbnail).ravel() for thumbnail in thumbnails])
    values -= values.mean(axis=1, keepdims=True)
    values /= np.linalg.norm(values, axis=1, keepdims=True).clip(min=1)
    return values


def _similar_pairs(signatures: NDArray[np.float32]) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    for block in in_order(len(signatures), BLOCK):
        left, right = np.nonzero(signatures[block] @ signatures[: block.stop].T > LEAST_CORRELATION)
        yield left + block.start, right
