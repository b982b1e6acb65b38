"""Verification, and the rejection of strangers. Each score is one claim to be a certain person."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bench.evaluation.predictions import UNKNOWN, Prediction, score_table

Scores = NDArray[np.float64]

FALSE_REJECTIONS = 0.05
"""The share of enrolled people's recordings that the threshold is meant to turn away."""


def claims(rows: Sequence[Prediction]) -> tuple[Scores, Scores]:
    """The scores of the true claims, and of the false ones."""
    scores, is_own = score_table(rows)
    return scores[is_own], scores[~is_own & ~np.isnan(scores)]


def best_scores(rows: Sequence[Prediction]) -> tuple[Scores, Scores]:
    """The highest score of each enrolled person's recording, and of each stranger's."""
    best = np.nanmax(score_table(rows)[0], axis=1)
    is_stranger = np.array([row.label == UNKNOWN for row in rows])
    return best[~is_stranger], best[is_stranger]


def error_rates(true: Scores, false: Scores) -> tuple[Scores, Scores]:
    """The DET curve: the shares of false acceptances and false rejections, as the threshold rises."""
    thresholds = np.append(np.unique(np.concatenate([true, false])), np.inf)
    accepted = 1 - np.searchsorted(np.sort(false), thresholds) / len(false)
    return accepted, np.searchsorted(np.sort(true), thresholds) / len(true)


def equal_error_rate(true: Scores, false: Scores) -> float:
    accepted, rejected = error_rates(true, false)
    return float(np.interp(0, rejected - accepted, rejected))


def rejection_threshold(validation: Sequence[Prediction]) -> float:
    """A best score that about `FALSE_REJECTIONS` of fresh recordings of enrolled people fall below."""
    best = np.sort(best_scores(validation)[0])
    return float(best[max(0, math.floor(FALSE_REJECTIONS * (len(best) + 1)) - 1)])


def rejecting(rows: Sequence[Prediction], threshold: float) -> list[Prediction]:
    best = np.nanmax(score_table(rows)[0], axis=1)
    return [
        replace(row, prediction=UNKNOWN) if score < threshold else row
        for row, score in zip(rows, best, strict=True)
    ]


def biometric_metrics(rows: Sequence[Prediction]) -> dict[str, float]:
    found = {"eer": equal_error_rate(*claims(rows))}
    enrolled, strangers = best_scores(rows)
    if len(strangers) and len(enrolled):
        right, is_stranger = np.array([(row.label == row.prediction, row.label == UNKNOWN) for row in rows]).T
        found |= {
            "enrolled_identified": float(right[~is_stranger].mean()),
            "strangers_rejected": float(right[is_stranger].mean()),
            "stranger_eer": equal_error_rate(enrolled, strangers),
        }
    return found


def accuracy_by_action_and_person(rows: Sequence[Prediction]) -> tuple[list[str], list[str], Scores]:
    """The actions, the people, and the (actions, people) accuracies, with NaN where nothing was tested."""
    actions, action_of = np.unique([row.subset for row in rows], return_inverse=True)
    people, person_of = np.unique([row.label for row in rows], return_inverse=True)
    hits, trials = np.zeros((2, len(actions), len(people)))
    np.add.at(hits, (action_of, person_of), [row.label == row.prediction for row in rows])
    np.add.at(trials, (action_of, person_of), 1)
    return actions.tolist(), people.tolist(), hits / np.where(trials, trials, np.nan)
