"""Dynamic time warping: equations 1 and 2 of the gesture-identity paper (doi:10.3233/JIFS-189598).

All frame distances of a block of pairs come from one matrix product. The recurrence then runs down many pairs
at once, in the lanes of the processor's vector registers.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from bench.cores import cores

Frames = NDArray[Any]
"""(T, D)"""

LANES = 16
CELLS_IN_A_BLOCK = 2**21
CANCELLED = 0.02
"""Below this share of two frames' squared lengths, float32 has lost too much of their squared distance."""


@dataclass(frozen=True)
class _Pack:
    """Sequences of like length, less a common mean, as the rows of one matrix."""

    numbers: NDArray[np.int64]
    lengths: NDArray[np.int64]
    frames: NDArray[np.float32]
    squares: NDArray[np.float32]


def dtw_distances(
    queries: Sequence[Frames], references: Sequence[Frames], band: int | None = None, squared: bool = False
) -> NDArray[np.float64]:
    """(queries, references): the least sum of Euclidean distances between frames, along any path.

    With `squared`, it is the root of the least sum of their squares. A path strays fewer than `band`
    frames from the diagonals that run through its two ends.
    """
    if band is not None and band < 1:
        raise ValueError(f"A band is 1 or more, not {band}.")
    if any(sequence.ndim != 2 or not len(sequence) for sequence in (*queries, *references)):
        raise ValueError("Each sequence must be an array of shape (frames, features), with a frame at least.")
    distances = np.empty((len(queries), len(references)))
    if not distances.size:
        return distances
    mean = np.array([sequence[len(sequence) // 2] for sequence in references], np.float32).mean(axis=0)
    longest = max(map(len, references))
    rows = max(1, CELLS_IN_A_BLOCK // (LANES * longest))

    def compare(query: _Pack, reference: _Pack) -> None:
        found = np.empty((len(query.numbers), LANES))
        state = np.empty((2, len(reference.frames) + LANES))
        for start in range(0, len(query.frames), rows):  # a very long query takes several blocks
            block = slice(start, start + rows)
            _advance(
                query.frames[block] @ reference.frames.T, start,
                query.frames, query.squares, query.lengths,
                reference.frames, reference.squares, reference.lengths,
                band or len(query.frames) + longest, squared, state, found,
            )  # fmt: skip
        distances[np.ix_(query.numbers, reference.numbers)] = found[:, : len(reference.numbers)]

    threads = cores()
    rows = min(rows, -(-sum(map(len, queries)) * -(-len(references) // LANES) // (4 * threads)) + 64)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        query_packs = _one_after_another(queries, mean, rows)
        by_length = np.argsort([len(sequence) for sequence in references], kind="stable")
        groups = np.split(by_length, range(LANES, len(references), LANES))
        reference_packs = list(pool.map(lambda numbers: _side_by_side(references, numbers, mean), groups))
        for _ in pool.map(lambda pair: compare(*pair), product(query_packs, reference_packs)):
            pass
    return np.sqrt(distances) if squared else distances


def warping_path(costs: NDArray[Any], penalty: float = 0) -> NDArray[np.int64]:
    """(steps, 2): the cheapest path through (n, m) costs. A step in one sequence alone adds `penalty`."""
    path: NDArray[np.int64] = _cheapest_path(np.ascontiguousarray(costs, np.float32), float(penalty))
    return path


def _one_after_another(sequences: Sequence[Frames], mean: Frames, rows: int) -> list[_Pack]:
    lengths = np.array([len(sequence) for sequence in sequences])
    starts = np.unique(
        np.searchsorted(np.cumsum(lengths), np.arange(rows, lengths.sum(), rows), side="right")
    )
    packs = []
    for numbers in filter(len, np.split(np.arange(len(sequences)), starts)):
        frames = np.concatenate([sequences[number] - mean for number in numbers], dtype=np.float32)
        packs.append(_Pack(numbers, lengths[numbers], frames, _squares(frames)))
    return packs


def _side_by_side(sequences: Sequence[Frames], numbers: NDArray[np.int64], mean: Frames) -> _Pack:
    """Row j × LANES + k is frame j of sequence k, or padding."""
    lengths = np.zeros(LANES, np.int64)
    lengths[: len(numbers)] = [len(sequences[number]) for number in numbers]
    frames = np.zeros((lengths.max(), LANES, len(mean)), np.float32)
    for lane, number in enumerate(numbers):
        np.subtract(sequences[number], mean, out=frames[: lengths[lane], lane], casting="same_kind")
    flat = frames.reshape(-1, len(mean))
    return _Pack(numbers, lengths, flat, _squares(flat))


def _squares(frames: NDArray[np.float32]) -> NDArray[np.float32]:
    squares: NDArray[np.float32] = np.vecdot(frames, frames)
    return squares


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"nsz", "reassoc", "contract"})
def _advance(
    products: Any, first_row: int,
    queries: Any, query_squares: Any, query_lengths: Any,
    references: Any, reference_squares: Any, reference_lengths: Any,
    band: int, squared: bool, state: Any, found: Any,
) -> None:  # fmt: skip
    """Take the recurrence through the query frames from `first_row` on. `state` holds its last two rows."""
    width = len(references)
    costs, ends = np.empty(width, np.float32), np.cumsum(query_lengths)
    for offset in range(len(products)):
        row = first_row + offset
        number = np.searchsorted(ends, row, side="right")
        length = query_lengths[number]
        i = row - (ends[number] - length)
        before, now, dots, square = state[(row + 1) % 2], state[row % 2], products[offset], query_squares[row]
        if i == 0:
            before[:LANES], before[LANES:] = 0, np.inf
        now[:LANES] = np.inf

        doubtful = 0
        for at in range(width):
            costs[at] = square + reference_squares[at] - np.float32(2) * dots[at]
            doubtful += costs[at] < np.float32(CANCELLED) * (square + reference_squares[at])
        for at in range(width if doubtful else 0):
            if costs[at] < np.float32(CANCELLED) * (square + reference_squares[at]):
                one, other, total = queries[row], references[at], np.float32(0)
                for feature in range(len(one)):
                    total += (one[feature] - other[feature]) ** 2
                costs[at] = total
        for at in range(0 if squared else width):
            costs[at] = np.sqrt(costs[at])
        for lane in range(LANES if band < max(length, width // LANES) else 0):
            surplus = reference_lengths[lane] - length
            for j in range(min(width // LANES, i + min(0, surplus) - band + 1)):
                costs[j * LANES + lane] = np.inf
            for j in range(i + max(0, surplus) + band, width // LANES):
                costs[j * LANES + lane] = np.inf

        for at in range(width):  # equation 2, in which the cell to the left lies LANES back
            now[at + LANES] = costs[at] + min(before[at], before[at + LANES], now[at])
        if i == length - 1:
            for lane in range(LANES):
                found[number, lane] = now[reference_lengths[lane] * LANES + lane]


@njit(cache=True)
def _cheapest_path(costs: Any, penalty: float) -> Any:
    rows, columns = costs.shape
    came_by = np.zeros((rows, columns), np.uint8)  # both, the first alone, or the second alone
    before, now = np.full(columns + 1, np.inf), np.full(columns + 1, np.inf)
    before[0] = 0
    for i in range(rows):
        now[0] = np.inf
        for j in range(columns):
            best = before[j]
            if before[j + 1] + penalty < best:
                best, came_by[i, j] = before[j + 1] + penalty, 1
            if now[j] + penalty < best:
                best, came_by[i, j] = now[j] + penalty, 2
            now[j + 1] = best + costs[i, j]
        before, now = now, before
    path, steps, i, j = np.empty((rows + columns, 2), np.int64), 0, rows - 1, columns - 1
    while i >= 0 and j >= 0:
        path[steps], steps = (i, j), steps + 1
        i, j = i - (came_by[i, j] != 2), j - (came_by[i, j] != 1)
    return path[:steps][::-1]
