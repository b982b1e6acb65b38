"""Our DTW against dtaidistance's C code, both on all cores, in this process."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from bench.console import counted
from bench.experiment.resources import Meter
from bench.matching.dtw import dtw_distances
from bench.speed.course import Course, quickest, timing_of
from bench.speed.inputs import TIMES
from bench.speed.record import Race, Timing

FRAMES = (120, 180)
RECORDINGS = {90: 64, 4096: 16}
"""On each side of the comparison, for each number of dimensions."""
REPEATS = 3


def dtw(course: Course) -> Iterator[Race]:
    return (_race(course, *size) for size in RECORDINGS.items())


def _race(course: Course, dimensions: int, count: int) -> Race:
    rng, found = np.random.default_rng(0), dict[str, Any]()

    def walks(count: int) -> list[Any]:
        """Random ones, since neighbouring frames of a recording are alike."""
        return [
            rng.normal(size=(length, dimensions)).cumsum(axis=0) for length in rng.integers(*FRAMES, count)
        ]

    def clocked(side: str, pairs: int, work: Callable[[], Any]) -> Timing:
        meter = Meter()
        with meter.phase("all"):
            found[side] = np.ravel(work())
        return timing_of(meter, counted(pairs, "pair"))

    def ours(queries: list[Any]) -> Timing:
        singles = [[walk.astype(np.float32) for walk in own] for own in (queries, references)]
        return clocked(
            "ours", len(queries) * count, lambda: dtw_distances(singles[0], singles[1], squared=True)
        )

    def usual() -> Timing:
        from dtaidistance.dtw_ndim import distance_matrix_fast

        block = (0, count), (count, 2 * count)
        return clocked(
            "usual", count**2, lambda: distance_matrix_fast(queries + references, block=block, compact=True)
        )

    queries, references = walks(count), walks(count)
    own, peers = quickest(REPEATS, lambda: ours(queries), lambda: course.if_installed("dtaidistance", usual))
    assert own
    race = Race(name=f"DTW, {dimensions:,} dimensions", peer="dtaidistance", ours=own, usual=peers)
    if peers:
        race.remark = f"The distances agree to {np.abs(found['ours'] / found['usual'] - 1).max():.0e}."
    race.tenfold = course.tenfold(lambda: ours(walks(TIMES * count)))
    return race
