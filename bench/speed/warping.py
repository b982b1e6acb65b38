"""Our DTW against dtaidistance's C code, both on all cores, in this process."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.errors import UserError
from bench.matching.dtw import dtw_distances

FRAMES = (120, 180)
RECORDINGS = {90: 64, 4096: 16}
"""On each side of the comparison, for each number of dimensions."""
REPEATS = 3


@dataclass(frozen=True)
class WarpingRace:
    dimensions: int
    pairs: int
    our_seconds: float
    peer_seconds: float
    largest_difference: float
    """Relative."""


def warping_race(dimensions: int, recordings: int) -> WarpingRace:
    try:
        from dtaidistance import dtw_ndim
    except ImportError as error:
        raise UserError("The peer is not installed. Run: pip install dtaidistance") from error
    rng = np.random.default_rng(0)
    # Random walks, since neighbouring frames of a recording are alike.
    walks = [
        rng.normal(size=(length, dimensions)).cumsum(axis=0)
        for length in rng.integers(*FRAMES, 2 * recordings)
    ]
    singles = [walk.astype(np.float32) for walk in walks]
    block = ((0, recordings), (recordings, 2 * recordings))
    ours, our_seconds = _fastest(
        lambda: dtw_distances(singles[:recordings], singles[recordings:], squared=True)
    )
    theirs, peer_seconds = _fastest(lambda: dtw_ndim.distance_matrix_fast(walks, block=block, compact=True))
    difference = float(np.abs(ours.ravel() / np.array(theirs) - 1).max())
    return WarpingRace(dimensions, recordings**2, our_seconds, peer_seconds, difference)


def _fastest(work: Callable[[], Any]) -> tuple[Any, float]:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return result, min(times)
