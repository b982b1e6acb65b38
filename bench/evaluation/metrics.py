"""The one place where predictions become scores, for every method."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torchmetrics.functional import classification

from bench.evaluation.predictions import PIXEL_COLUMNS, Prediction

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
    return {"accuracy": accuracy, "one_vs_rest_accuracy": 1 - 2 * (1 - accuracy) / questions, **macro}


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
    resized = cv2.resize(np.asarray(predicted, np.float32), truth.shape[::-1], interpolation=cv2.INTER_LINEAR)
    tp, fp, tn, fn, _ = classification.binary_stat_scores(torch.tensor(resized > 0.5), torch.tensor(truth))
    return {"tp": int(tp), "fp": int(fp), "fn": int(fn), "tn": int(tn)}


def _mask_metrics(rows: Sequence[Prediction]) -> dict[str, float]:
    tp, fp, fn, _ = (sum(row.scores[column] for row in rows) for column in PIXEL_COLUMNS)
    return {
        "iou": tp / max(1, tp + fp + fn),
        "precision": tp / max(1, tp + fp),
        "recall": tp / max(1, tp + fn),
        "f1": 2 * tp / max(1, 2 * tp + fp + fn),
    }
