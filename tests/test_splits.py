from collections import Counter
from itertools import combinations

import pytest

from bench.data.dataset import Sample
from bench.data.protocols import SplitSettings, Strict
from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.experiment.plan import Planner


def groups_by_part(samples, fold):
    return {part: {samples[index].group for index in indices} for part, indices in fold.parts.items()}


def split(samples, seed=0):
    [fold] = Strict().folds(samples, SplitSettings(seed=seed, val_fraction=0.15, test_fraction=0.3))
    return fold


def planned(*overrides):
    return Planner(Composer()).plan(overrides, multirun=True).jobs


@pytest.mark.parametrize("performers", [3, 4, 11, 60])
@pytest.mark.parametrize("seed", range(3))
def test_no_performer_is_on_two_sides(performers, seed):
    samples = [Sample(f"{p}/{n}", str(n % 3), str(p)) for p in range(performers) for n in range(1 + p % 5)]
    fold = split(samples, seed)
    groups = groups_by_part(samples, fold)
    assert all(groups.values())
    assert all(not a & b for a, b in combinations(groups.values(), 2))
    assert sorted(index for indices in fold.parts.values() for index in indices) == list(range(len(samples)))


def test_a_leaky_supplied_split_is_refused():
    samples = [Sample("a", "x", "1", "train"), Sample("b", "x", "2", "train"), Sample("c", "x", "1", "test")]
    with pytest.raises(UserError, match="group '1' is in both train and test"):
        split(samples)


def test_too_few_groups_are_refused():
    with pytest.raises(UserError, match="has 2 groups"):
        split([Sample("a", "x", "1"), Sample("b", "x", "2")])


def test_only_the_split_seed_moves_the_split():
    by_seed = planned("data=rendered", "seed=0,1", "model=gamnet,cnn")
    assert len({job.data.split_digest for job in by_seed}) == 1
    assert len({job.data.split_digest for job in planned("data=rendered", "split.seed=0,1,2")}) == 3


def test_the_mudra_photos_keep_their_supplied_test_performers(real_data):
    root = real_data("kokul-mudras")
    supplied = {path.relative_to(root).as_posix() for path in root.glob("Testing/*/*.jpg")}
    for job in planned("split.seed=0,1"):
        ids = {part: {row[0] for row in job.data.rows if row[1] == part} for part in ("train", "val", "test")}
        performers = {part: {name[-7:-4] for name in names} for part, names in ids.items()}
        assert ids["test"] == supplied
        assert [len(numbers) for numbers in performers.values()] == [68, 12, 35]
        assert len(set.union(*performers.values())) == 115
        assert list(Counter(sample.label for sample in job.data.dataset.samples).values()) == [115] * 10
