"""Temperature scaling: one number, fitted on validation data, that turns scores into honest probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from bench.evaluation.predictions import Prediction, score_table

LEAST_PROBABILITY = 1e-6
SCALES = np.geomspace(1e-2, 1e2, 161)
"""Tried in units of the scores' spread, so that distances of any size are covered."""


class Calibration(BaseModel):
    of_probabilities: bool
    """Whether the scores' logarithms are scaled, or they themselves."""
    scale: float

    def logits(self, scores: NDArray[Any]) -> NDArray[np.float64]:
        values = np.asarray(scores, np.float64)
        return self.scale * (np.log(values.clip(min=LEAST_PROBABILITY)) if self.of_probabilities else values)

    def probabilities(self, scores: NDArray[Any]) -> NDArray[np.float64]:
        """(..., classes) → the same."""
        return np.exp(_log_softmax(self.logits(scores)))


def are_probabilities(scores: NDArray[Any]) -> bool:
    return bool((scores >= 0).all() and np.allclose(scores.sum(axis=-1), 1, atol=1e-3))


def calibrate(validation: Sequence[Prediction]) -> Calibration | None:
    if not validation or validation[0].is_mask:
        return None
    scores, is_own = score_table(validation)
    enrolled = ~np.isnan(scores[0])
    scores, is_own = scores[:, enrolled], is_own[:, enrolled]
    plain = Calibration(of_probabilities=are_probabilities(scores), scale=1)
    logits = plain.logits(scores)
    # Platt's targets: n samples with no mistake show no more than (n + 1) / (n + 2).
    doubt = 1 / (len(scores) + 2)
    targets = np.where(is_own, 1 - doubt, doubt / max(1, scores.shape[1] - 1))
    scales = SCALES / max(float(logits.std(axis=1).mean()), 1e-12)
    losses = [-(targets * _log_softmax(scale * logits)).sum() for scale in scales]
    return plain.model_copy(update={"scale": float(scales[np.argmin(losses)])})


def _log_softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """SciPy has one, and takes longer to import than `predict` takes for a hundred photos."""
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))
