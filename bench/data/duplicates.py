"""Find copies of one picture that differ in size, compression or exposure."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench.code_digest import code_digest
from bench.data.cache import cached_items, decoded
from bench.data.dataset import Source
from bench.data.images import grey, resized
from bench.digest import value_digest

THUMBNAIL = 32
READ_AT = 4 * THUMBNAIL
"""A JPEG decoded straight to the thumbnail is off by a fraction of a pixel, which hides some pairs."""
LEAST_CORRELATION = 0.98
"""At 0.95, different performers' photos of one mudra are joined."""
SAME_CORRELATION = 0.995
SAME_LEVELS = 20
ALL_PAIRS_UP_TO = 4096
LEAF = 512
TREES = 12
SKETCH = 128

Signatures = NDArray[np.float32]
Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Likeness:
    first: Numbers
    """For each picture, the first one that a chain of near-duplicates joins it to."""
    rival: Numbers
    """For each picture, one under another label that may be the very same, or else -1."""


def first_copies(source: Source) -> list[int]:
    def compute(_: object) -> list[Numbers]:
        signatures = np.stack([signature(picture) for picture in decoded(source, READ_AT)])
        return [likeness(signatures, np.zeros(len(source), np.int64)).first]

    recipe = value_digest([source.digest, code_digest([__name__, type(source).__module__])])
    first: list[int] = cached_items(recipe, [0], compute)[0].tolist()
    return first


def signature(picture: NDArray[np.uint8]) -> Signatures:
    """A grey thumbnail, centred and of unit length, so that a dot product is a correlation."""
    values = grey(resized(picture, THUMBNAIL)).ravel()
    values -= values.mean()
    return values / max(1.0, float(np.sqrt(values @ values)))


def are_the_same(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> bool:
    """Of two at `READ_AT`. A finger that moved in a still scene shows here, and not in a signature."""
    halves = [resized(picture, READ_AT // 2).astype(np.int16) for picture in (one, other)]
    return bool(np.abs(halves[0] - halves[1]).max() <= SAME_LEVELS)


def likeness(signatures: Signatures, labels: Numbers) -> Likeness:
    # SciPy is slow to import, and a planner with a warm cache does not need it.
    from scipy.sparse.csgraph import connected_components

    count = len(signatures)
    leader, rival = np.arange(count), np.full(count, -1)
    for leaves in _trees(signatures):
        links = [np.empty((2, 0), np.int64)]
        for leaf in leaves:
            rows = signatures[leaf]
            alike = rows @ rows.T
            new = (alike > LEAST_CORRELATION) & (leader[leaf, None] != leader[leaf])
            if new.any():
                links.append(
                    np.stack([leaf, leaf[_first_of_each(connected_components(new, directed=False)[1])]])
                )
            alike *= labels[leaf, None] != labels[leaf]
            has_one = alike.max(axis=1) > SAME_CORRELATION
            rival[leaf[has_one]] = leaf[alike[has_one].argmax(axis=1)]
        leader = _joined(leader, np.hstack(links))
    return Likeness(leader, rival)


def _joined(leader: Numbers, links: Numbers) -> Numbers:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(links.shape[1], bool), tuple(leader[links])), shape=(len(leader),) * 2)
    return _first_of_each(connected_components(graph, directed=False)[1][leader])


def _first_of_each(clusters: Numbers) -> Numbers:
    _, first, member_of = np.unique(clusters, return_index=True, return_inverse=True)
    return first[member_of]


def _trees(signatures: Signatures) -> Iterator[list[Numbers]]:
    """Pictures are compared within a leaf only, so time grows as n log n.

    A tree halves them again and again, along the line through two of them. That seldom parts near-duplicates,
    and hardly ever in all of the trees.
    """
    everything, rng = np.arange(len(signatures)), np.random.default_rng(0)
    if len(signatures) <= ALL_PAIRS_UP_TO:
        yield [everything]
        return
    sketches = signatures @ rng.standard_normal((THUMBNAIL**2, SKETCH), np.float32)

    def leaves(members: Numbers) -> list[Numbers]:
        if len(members) <= LEAF:
            return [members]
        one, other = sketches[rng.choice(members, 2, replace=False)]
        halves = np.array_split(members[np.argsort(sketches[members] @ (one - other), kind="stable")], 2)
        return [*leaves(halves[0]), *leaves(halves[1])]

    yield from (leaves(everything) for _ in range(TREES))
