"""Features, then a classifier; and the two sign-language sets."""

import shutil
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import skops.io
from conftest import TINY, run_folders
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer

from bench.data.rendered import Rendered
from bench.errors import UserError
from bench.evaluation.predictions import read_predictions
from bench.experiment.compose import Composer
from bench.experiment.plan import Planner
from bench.experiment.record import read_record
from bench.methods.base import Inputs
from bench.methods.classifiers import Labelled, LogisticRegression, Neighbours, RandomForest, XGBoost
from bench.methods.stored import load_method

CLASSIFIERS = [
    RandomForest(trees=10, min_samples_leaf=1),
    LogisticRegression(c=1, iterations=100),
    Neighbours(k=3),
    XGBoost(rounds=20, patience=3, learning_rate=0.3, max_depth=2, colsample=1, bins=64),
]


def blobs(seed):
    labels = np.repeat([0, 2, 3], 20)
    return Labelled(
        (labels[:, None] + np.random.default_rng(seed).normal(0, 0.1, (60, 3))).astype("f4"), labels
    )


def samples_of(ids):
    dataset = Rendered(performers=8, takes=1, seed=0).load("image")
    known = [sample.id for sample in dataset.samples]
    return Inputs(dataset.inputs, np.array([known.index(name) for name in ids]))


@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=lambda classifier: type(classifier).__name__)
def test_a_classifier_learns_with_a_class_absent_and_explains_a_damaged_file(classifier):
    fitted, unseen = classifier.fit(blobs(0), blobs(1), classes=4, seed=0), blobs(2)
    scores = fitted.probabilities(unseen.features)
    assert np.mean(scores.argmax(axis=1) == unseen.labels) > 0.95
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-5)
    fitted.save(Path())
    [path] = Path().glob("classifier.*")
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(UserError, match="Cannot read the classifier"):
        classifier.load(Path(), 4)


def test_a_stored_classifier_cannot_name_a_function():
    skops.io.dump(FunctionTransformer(shutil.rmtree), "classifier.skops")
    with pytest.raises(UserError, match="rmtree"):
        Neighbours(k=1).load(Path(), 2)


@pytest.mark.parametrize(
    "model",
    [
        "random_forest model.classifier.trees=10",
        "xgboost",
        "corners",
        "lso_dcnn search=none",
        "mobilenet_rf model.classifier.trees=10 model.features.network.pretrained=false",
    ],
)
def test_a_stored_model_repeats_its_predictions(bench, model):
    outcome = bench(*TINY, *f"model={model}".split())
    assert outcome.status == 0, outcome.err
    [folder] = run_folders()
    rows = read_predictions(folder)
    scores = list(load_method(folder / "models/0", device="cpu").predict(samples_of(row.id for row in rows)))
    np.testing.assert_allclose(scores, [list(row.scores.values()) for row in rows], atol=1e-5)


def test_corners_is_the_nearest_neighbour_by_32_pixels(bench):
    bench(*TINY, "model=corners")
    [folder] = run_folders()
    split = [line.split(",") for line in (folder / "split.csv").read_text().splitlines()]
    train, rows = [name for name, part, *_ in split if part == "train"], read_predictions(folder)

    def corners(ids):
        return [picture[:4, [0, 1, 2, 3, 12, 13, 14, 15]].ravel() for picture in samples_of(ids).arrays(16)]

    by_hand = KNeighborsClassifier(1).fit(corners(train), [name.partition("/")[0] for name in train])
    assert [row.prediction for row in rows] == list(by_hand.predict(corners(row.id for row in rows)))


def test_the_budget_caps_a_classifiers_samples(bench):
    bench(*TINY, "model=knn", "model.budgets.smoke.images_seen=30")
    assert read_record(run_folders()[0]).fits[0].details["classifier_samples"] == 30


def planned(*overrides):
    [job] = Planner(Composer()).plan([*overrides, "model=knn"], multirun=False).jobs
    return job.data


def test_the_digits_signers(real_data):
    real_data("sl-digits")
    samples = planned("task=sign_digits").dataset.samples
    assert (len(samples), len({sample.group for sample in samples})) == (2062, 207)
    assert Counter(Counter(sample.group for sample in samples).values()).most_common(1)[0][0] == 10


def test_the_gesture_blocks_have_gaps_and_the_papers_split_uses_every_frame(real_data):
    real_data("sl-gesture-37")
    frames = {}
    for name, part, *_ in planned("task=sign_gestures").rows:
        frames.setdefault(part, set()).add(int(name.rpartition("/")[2].removesuffix(".jpg")))
    assert [min(later) - max(earlier) for earlier, later in pairwise(frames.values())] == [51, 51]
    counts = Counter(part for _, part, *_ in planned("task=sign_gestures", "protocol=paper").rows)
    assert counts == {"train": 37740, "val": 6660, "test": 11100}
