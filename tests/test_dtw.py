import tracemalloc

import numpy as np
import pytest
from dtaidistance import dtw_ndim

from bench.matching import dtw
from bench.matching.dtw import dtw_distances, warping_path


def walks(count, dimensions, seed, longest=40):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, longest, count)
    return [
        (50 + rng.normal(size=(length, dimensions)).cumsum(axis=0)).astype(np.float32) for length in lengths
    ]


def peer(queries, references, band, squared):
    inner = "squared euclidean" if squared else "euclidean"
    return [
        [
            dtw_ndim.distance(one.astype(float), other.astype(float), window=band, inner_dist=inner)
            for other in references
        ]
        for one in queries
    ]


def test_a_worked_case():
    one, other = np.array([[0.0], [1], [3]]), np.array([[0.0], [0], [1], [5]])
    assert dtw_distances([one], [other]).tolist() == [[2]]
    assert warping_path(np.abs(one - other.T)).tolist() == [[0, 0], [0, 1], [1, 2], [2, 3]]


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("band", [None, 1, 4])
@pytest.mark.parametrize("dimensions", [2, 90, 4096])
def test_agrees_with_dtaidistance(dimensions, band, squared):
    queries, references = walks(3, dimensions, 0, 25), walks(19, dimensions, 1, 25)
    found = dtw_distances(queries, references, band, squared)
    np.testing.assert_allclose(found, peer(queries, references, band, squared), rtol=1e-5)


@pytest.mark.parametrize("squared", [False, True])
def test_nearly_equal_sequences_lose_no_digits(squared):
    references = walks(4, 90, 0)
    near = [one + np.random.default_rng(1).normal(0, 0.5, one.shape).astype(np.float32) for one in references]
    assert not dtw_distances(references, references, squared=squared).diagonal().any()
    np.testing.assert_allclose(
        dtw_distances(near, references, squared=squared), peer(near, references, None, squared), rtol=1e-5
    )


@pytest.mark.parametrize("band", [None, 3])
def test_the_size_of_a_block_changes_nothing(monkeypatch, band):
    queries, references = walks(9, 5, 0), walks(35, 5, 1)
    whole = dtw_distances(queries, references, band)
    monkeypatch.setattr(dtw, "CELLS_IN_A_BLOCK", 7 * dtw.LANES * 40)
    np.testing.assert_allclose(dtw_distances(queries, references, band), whole, rtol=1e-5)


def test_memory_does_not_hold_all_frame_distances(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1}, raising=False)
    sequences = list(np.random.default_rng(0).normal(size=(100, 150, 4)).astype(np.float32))
    dtw_distances(sequences[:1], sequences[:1])
    tracemalloc.start()
    dtw_distances(sequences, sequences)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * (100 * 150) ** 2 / 20


def test_the_path_costs_what_the_distance_says():
    one, other = walks(2, 3, 5)
    costs = np.linalg.norm(one[:, None] - other, axis=2)
    path = warping_path(costs)
    assert costs[*path.T].sum() == pytest.approx(dtw_distances([one], [other])[0, 0], rel=1e-5)
    assert {tuple(step) for step in np.diff(path, axis=0).tolist()} <= {(0, 1), (1, 0), (1, 1)}
    assert len(warping_path(costs, penalty=1e6)) == max(costs.shape)


def test_an_empty_sequence_is_refused():
    with pytest.raises(ValueError, match="a frame at least"):
        dtw_distances([np.zeros((0, 3))], walks(1, 3, 0))
