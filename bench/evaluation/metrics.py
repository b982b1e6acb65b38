"""The one place where predictions become scores, for every method."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.stats import rankdata
from torchmetrics.functional import classification

from bench.data.images import mask_at
from bench.evaluation.predictions import PIXEL_COLUMNS, Prediction, score_table

PER_CLASS = {
    "precision": classification.multiclass_precision,
    "recall": classification.multiclass_recall,
    "f1": classification.multiclass_f1_score,
}


def metrics(rows: Sequence[Prediction]) -> dict[str, float]:
    """Fractions. Precision, recall and F1 are means over the classes that occur, or pooled over pixels."""
    if rows[0].is_mask:
        return _mask_metrics(rows)
    classes = per_class_metrics(rows).values()
    macro = {name: float(np.mean([scores[name] for scores in classes])) for name in PER_CLASS}
    accuracy = sum(row.label == row.prediction for row in rows) / len(rows)
    # A mistake is wrong in two of the yes-or-no questions: a false negative, and a false positive.
    questions = len({row.label for row in rows} | {row.prediction for row in rows})
    found = {"accuracy": accuracy, "one_vs_rest_accuracy": 1 - 2 * (1 - accuracy) / questions, **macro}
    if "frames" in rows[0].scores:
        right, frames = (sum(row.scores[column] for row in rows) for column in ("frames_right", "frames"))
        found["frame_accuracy"] = right / frames
    return found | _area_under_the_roc_curve(rows)


def per_class_metrics(rows: Sequence[Prediction]) -> dict[str, dict[str, float]]:
    """Only classes with samples: an absent one has no recall, and a 0 for it would drag the means down."""
    if rows[0].is_mask:
        return {}
    present = {row.label for row in rows}
    index = {name: number for number, name in enumerate(sorted(present | {row.prediction for row in rows}))}
    labels = torch.tensor([index[row.label] for row in rows])
    predicted = torch.tensor([index[row.prediction] for row in rows])
    scores = {name: score(predicted, labels, max(2, len(index)), None) for name, score in PER_CLASS.items()}
    return {label: {name: float(scores[name][index[label]]) for name in scores} for label in sorted(present)}


def pixel_counts(predicted: NDArray[np.float32], truth: NDArray[np.bool_]) -> dict[str, float]:
    """tp, fp, fn and tn of an (h, w) mask in 0..1, at the true mask's own resolution."""
    found, wanted = torch.tensor(mask_at(predicted, truth.shape[::-1])), torch.tensor(truth)
    tp, fp, tn, fn, _ = classification.binary_stat_scores(found, wanted, validate_args=False)
    return {"tp": int(tp), "fp": int(fp), "fn": int(fn), "tn": int(tn)}


def _area_under_the_roc_curve(rows: Sequence[Prediction]) -> dict[str, float]:
    """Each class against the rest, by ranks: torchmetrics would squash scores that are distances."""
    scores, is_own = score_table(rows)
    own, others = is_own.sum(axis=0), (~is_own).sum(axis=0)
    if not (ranked := (own > 0) & (others > 0)).any() or np.isnan(scores).any():
        return {}
    wins = (rankdata(scores, axis=0) * is_own).sum(axis=0) - own * (own + 1) / 2
    return {"auc": float(np.mean(wins[ranked] / (own * others)[ranked]))}


def _mask_metrics(rows: Sequence[Prediction]) -> dict[str, float]:
    tp, fp, fn, _ = (sum(row.scores[column] for row in rows) for column in PIXEL_COLUMNS)
    return {
        "iou": tp / max(1, tp + fp + fn),
        "precision": tp / max(1, tp + fp),
        "recall": tp / max(1, tp + fn),
        "f1": 2 * tp / max(1, 2 * tp + fp + fn),
    }
