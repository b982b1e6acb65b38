import numpy as np
import pytest
from scipy.stats import binomtest, false_discovery_control, ttest_rel
from sklearn.metrics import (
    accuracy_score,
    jaccard_score,
    precision_recall_fscore_support,
    roc_auc_score,
    roc_curve,
)

from bench.evaluation.biometrics import biometric_metrics, equal_error_rate, error_rates, rejection_threshold
from bench.evaluation.intervals import headline_interval, macro_f1_interval
from bench.evaluation.metrics import metrics, pixel_counts
from bench.evaluation.paired import corrected, paired_difference
from bench.evaluation.predictions import UNKNOWN, Prediction
from bench.evaluation.tally import Tally


def rows_from(correct):
    """From (groups, samples) booleans."""
    return [
        Prediction("", "a", "a" if hit else "b", str(group)) for (group, _), hit in np.ndenumerate(correct)
    ]


def test_class_metrics_agree_with_scikit_learn_and_ignore_absent_classes():
    rng = np.random.default_rng(0)
    labels, predicted = rng.choice(list("abcd"), 200, p=[0.6, 0.2, 0.1, 0.1]), rng.choice(list("abce"), 200)
    macro = precision_recall_fscore_support(
        labels, predicted, labels=list("abcd"), average="macro", zero_division=0
    )
    scores = metrics([Prediction("", *pair, "") for pair in zip(labels, predicted, strict=True)])
    yes_or_no = np.mean([accuracy_score(labels == name, predicted == name) for name in "abcde"])
    assert list(scores.values()) == pytest.approx([accuracy_score(labels, predicted), yes_or_no, *macro[:3]])


def test_mask_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth, predicted = rng.random((3, 6, 9)) > 0.7, rng.random((3, 6, 9))
    rows = [
        Prediction("", "", "", "", scores=pixel_counts(*pair)) for pair in zip(predicted, truth, strict=True)
    ]
    flat = truth.ravel(), predicted.ravel() > 0.5
    expected = [jaccard_score(*flat), *precision_recall_fscore_support(*flat, average="binary")[:3]]
    assert list(metrics(rows).values()) == pytest.approx(expected)


def test_a_mask_is_scored_at_its_own_resolution():
    truth = np.zeros((4, 8), bool)
    truth[:, :3] = True
    assert pixel_counts(np.array([[1.0, 0.0]]), truth) == {"tp": 12, "fp": 4, "fn": 0, "tn": 16}


@pytest.mark.parametrize("right", [0, 180, 200])
def test_independent_samples_give_the_exact_binomial_interval(right):
    interval = headline_interval([rows_from((np.arange(200) < right)[:, None])])
    assert interval == pytest.approx(binomtest(right, 200).proportion_ci(), abs=5e-4)


def test_one_mistake_does_not_buy_a_much_narrower_interval_than_none():
    perfect = np.ones((100, 75), bool)
    flawed = perfect.copy()
    flawed[0, 0] = False
    none, one = (1 - headline_interval([rows_from(correct)])[0] for correct in (perfect, flawed))
    assert none / 2 < one < 2 * none


def test_one_group_says_nothing_of_other_groups():
    assert headline_interval([rows_from(np.array([[True, False, True]]))]) == (0, 1)


@pytest.mark.parametrize(("groups", "seeds", "seed_spread"), [(35, 1, 0), (12, 1, 0), (35, 3, 0.04)])
def test_intervals_cover_the_truth_when_performers_and_seeds_differ(groups, seeds, seed_spread):
    rng = np.random.default_rng(0)
    intervals = []
    for _ in range(400):
        skill = rng.beta(4, 1, (groups, 1))  # mean 0.8
        luck = rng.random((groups, 10))
        runs = [rows_from(luck < skill * (1 + rng.normal(0, seed_spread))) for _ in range(seeds)]
        intervals.append(headline_interval(runs))
    low, high = np.transpose(intervals)
    assert 0.93 <= np.mean((low <= 0.8) & (high >= 0.8)) <= 0.995


def test_the_correction_is_scipys():
    p_values = [*np.random.default_rng(0).random(20) ** 3, 1, 1, 0.04, 0.04]
    assert corrected(p_values) == pytest.approx(false_discovery_control(p_values))
    assert corrected([]) == []


def test_the_f1_interval_covers_the_truth():
    rng, covered = np.random.default_rng(0), []
    for _ in range(150):
        right = rng.random((60, 4)) < rng.beta(4, 1, (60, 1))  # four balanced classes, so F1 is 0.8 too
        groups, labels = np.indices(right.shape).reshape(2, -1)
        low, high = macro_f1_interval(labels, groups, [(labels + 1 - right.ravel()) % 4])
        covered.append(low <= 0.8 <= high)
    assert 0.9 <= np.mean(covered) <= 0.99


def scored(label, scores, prediction="a"):
    return Prediction(
        "", label, prediction, "", scores={f"score:{n}": one for n, one in zip("abc", scores, strict=True)}
    )


def test_auc_agrees_with_scikit_learn_on_distances_with_ties():
    rng = np.random.default_rng(0)
    labels, scores = rng.choice(list("abc"), 90), -100.0 * rng.integers(20, size=(90, 3))
    expected = np.mean(
        [roc_auc_score(labels == name, own) for name, own in zip("abc", scores.T, strict=True)]
    )
    assert metrics([scored(*pair) for pair in zip(labels, scores, strict=True)])["auc"] == pytest.approx(
        expected
    )


def test_the_det_curve_agrees_with_scikit_learn_and_the_eer_with_theory():
    rng = np.random.default_rng(0)
    true, false = rng.normal(2, 1, 20_000), rng.normal(0, 1, 30_000)
    accepted, found, _ = roc_curve(np.arange(50_000) < 20_000, np.r_[true, false], drop_intermediate=False)
    np.testing.assert_allclose(error_rates(true, false), [accepted[::-1], 1 - found[::-1]], atol=1e-12)
    assert equal_error_rate(true, false) == pytest.approx(0.1587, abs=0.005)  # the normal tail beyond 1
    assert [equal_error_rate(true + 99, false), equal_error_rate(np.ones(3), np.ones(5))] == [0, 0.5]


def test_strangers_are_scored_apart():
    rows = [
        scored("a", (5, 1, np.nan)),
        scored("b", (2, 3, np.nan), UNKNOWN),
        scored(UNKNOWN, (0, 1, np.nan), UNKNOWN),
        scored(UNKNOWN, (2, 0, np.nan), UNKNOWN),
    ]
    assert biometric_metrics(rows) == {
        "eer": 0,
        "enrolled_identified": 0.5,
        "strangers_rejected": 1,
        "stranger_eer": 0,
    }


def test_the_rejection_threshold_turns_away_its_share_of_fresh_recordings():
    draws = np.random.default_rng(0).random((300, 39))
    assert np.mean(
        [rejection_threshold([scored("a", (one, 0, 0)) for one in row]) for row in draws]
    ) == pytest.approx(0.05, abs=0.006)


def test_repetitions_of_one_action_by_one_person_count_as_one():
    right = np.repeat(np.arange(20) < 15, 10)
    rows = [
        Prediction(str(n), "a", "ba"[int(hit)], str(n), subset=str(n // 10)) for n, hit in enumerate(right)
    ]
    assert headline_interval([rows]) == pytest.approx(headline_interval([rows_from(right.reshape(20, 10))]))


def tally(right):
    """From (seeds, groups, samples) booleans."""
    return Tally(
        right.sum(axis=2).astype(float), np.full(right.shape[:2], right.shape[2], float), right[0].size
    )


def test_the_paired_test_agrees_with_scipy_where_seeds_play_no_part():
    rng = np.random.default_rng(0)
    first = rng.random((1, 30, 50)) < 0.8
    second = first & (np.arange(50) >= 5) | (rng.random(first.shape) < 0.3)
    second[0, first[0].sum(axis=1) == second[0].sum(axis=1)] = False
    expected, found = (
        ttest_rel(first[0].mean(axis=1), second[0].mean(axis=1)),
        paired_difference(tally(first), tally(second)),
    )
    assert (found.p, *found.interval) == pytest.approx((expected.pvalue, *expected.confidence_interval()))


def simulated_differences(groups, seeds, seed_spread, gain, repeats=600):
    """Performers differ in how hard they are, and in which of the two methods suits them."""
    rng = np.random.default_rng(0)
    for _ in range(repeats):
        skill, suits = rng.uniform(0.65, 0.85, (groups, 1)), rng.normal(0, 0.03, (groups, 1))
        luck = np.where(
            rng.random((2, seeds, groups, 10)) < 0.5,
            rng.random((groups, 10)),
            rng.random((2, seeds, groups, 10)),
        )
        chances = np.array([skill + suits + gain, skill])[:, None] + rng.normal(
            0, seed_spread, (2, seeds, 1, 1)
        )
        yield paired_difference(*map(tally, luck < chances))


@pytest.mark.parametrize(
    ("groups", "seeds", "seed_spread"), [(35, 1, 0), (4, 1, 0), (35, 3, 0), (35, 3, 0.05)]
)
def test_paired_intervals_cover_the_truth_and_false_alarms_are_rare(groups, seeds, seed_spread):
    assert np.mean([one.p <= 0.05 for one in simulated_differences(groups, seeds, seed_spread, 0)]) <= 0.06
    intervals = np.array([one.interval for one in simulated_differences(groups, seeds, seed_spread, 0.08)])
    assert 0.93 <= np.mean((intervals[:, 0] <= 0.08) & (intervals[:, 1] >= 0.08)) <= 0.995


def test_a_real_difference_is_found_and_ten_tests_raise_few_false_alarms():
    assert np.mean([one.p <= 0.05 for one in simulated_differences(35, 3, 0, 0.08)]) > 0.75
    families = np.reshape([one.p for one in simulated_differences(35, 1, 0, 0, 3000)], (-1, 10)).tolist()
    assert (
        np.mean([min(corrected(own)) <= 0.05 for own in families])
        < 0.08
        < 0.25
        < np.mean(np.min(families, axis=1) <= 0.05)
    )


def test_a_few_samples_that_all_point_one_way_are_not_enough():
    first = np.ones((1, 200, 1), bool)
    second = first & (np.arange(200) >= 5)[:, None]
    assert paired_difference(tally(first), tally(second)).p >= binomtest(0, 5).pvalue
    assert paired_difference(tally(first), tally(first)).p == 1
