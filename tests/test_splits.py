from collections import Counter
from itertools import combinations

import pytest

from bench.data.dataset import Sample
from bench.data.protocols import Shuffled, SplitSettings, Strict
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


def one_class_a_group(sizes):
    return [
        Sample(f"{c}/{g}/{n}", c, f"{c}/{g}")
        for c, groups in sizes.items()
        for g in range(groups)
        for n in range(2)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_each_class_gives_its_share_of_groups_and_keeps_one_for_training(seed):
    samples = one_class_a_group({"a": 40, "b": 10, "c": 1})
    counts = {part: Counter(samples[i].label for i in at) for part, at in split(samples, seed).parts.items()}
    assert counts["test"] == {"a": 24, "b": 6}
    assert counts["train"]["c"] == 2


def test_k_folds_keep_groups_whole_and_classes_even():
    samples = one_class_a_group({"a": 15, "b": 10})
    folds = Strict().folds(samples, SplitSettings(seed=0, val_fraction=0.15, test_fraction=0.3, folds=5))
    assert sorted(index for fold in folds for index in fold.parts["test"]) == list(range(50))
    for fold in folds:
        assert Counter(samples[index].label for index in fold.parts["test"]) == {"a": 6, "b": 4}
        assert all(not a & b for a, b in combinations(groups_by_part(samples, fold).values(), 2))
    with pytest.raises(UserError, match="only 25 groups"):
        Strict().folds(samples, SplitSettings(seed=0, val_fraction=0.15, test_fraction=0.3, folds=26))


def test_the_mudra_papers_protocol_leaks_copies_into_validation_but_not_into_the_test():
    [job] = planned("data=rendered", "protocol=paper")
    [fold] = job.data.folds
    assert [len(fold.parts[part]) for part in ("train", "val")] == [20029, 5007]
    assert set(fold.parts["val"]) <= set(fold.parts["train"])
    groups = groups_by_part(job.data.dataset.samples, fold)
    assert not groups["test"] & groups["train"]


def test_a_shuffled_split_ignores_groups():
    samples, settings = (
        one_class_a_group({"a": 50, "b": 50}),
        Composer().config(["experiment=dance-vgg16"]).split,
    )
    [fold] = Shuffled(test="shuffled", augment_to=None).folds(samples, settings)
    assert [len(indices) for indices in fold.parts.values()] == [140, 30, 30]
    groups = groups_by_part(samples, fold)
    assert groups["test"] & groups["train"]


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
