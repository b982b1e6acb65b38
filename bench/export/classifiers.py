"""Fitted classifiers as torch modules, (B, F) → (B, classes), to join their network in one graph."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench.errors import UserError
from bench.methods.classifiers import Fitted, FittedBooster, FittedEstimator


class Tree(NamedTuple):
    """By node. A sample goes left if its feature is at most the threshold. A leaf's children are -1."""

    feature: NDArray[Any]
    threshold: NDArray[np.float32]
    left: NDArray[Any]
    right: NDArray[Any]
    value: NDArray[Any]
    """(nodes, classes)"""


class Trees(nn.Module):
    """The sum of their leaves. All are walked at once, and a leaf leads to itself."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        super().__init__()
        roots = np.cumsum([0, *(len(tree.left) for tree in trees[:-1])])
        starts = np.repeat(roots, [len(tree.left) for tree in trees])
        feature, threshold, left, right, value = map(np.concatenate, zip(*trees, strict=True))
        children = np.where(left < 0, np.arange(len(left)), starts + np.stack([left, right]))
        self.depth, level = 0, roots
        while len(level := level[left[level] >= 0]):
            self.depth, level = self.depth + 1, children[:, level].ravel()
        self.roots, self.feature, self.left, self.right = (
            _kept(own.clip(min=0)) for own in (roots, feature, *children)
        )
        self.threshold, self.value = _kept(threshold), _kept(value)

    def forward(self, features: Tensor) -> Tensor:
        nodes = self.roots.expand(features.shape[0], -1)
        for _ in range(self.depth):
            goes_left = features.gather(1, self.feature[nodes]) <= self.threshold[nodes]
            nodes = torch.where(goes_left, self.left[nodes], self.right[nodes])
        return self.value[nodes].sum(dim=1)


class Neighbours(nn.Module):
    def __init__(self, known: NDArray[Any], votes: NDArray[Any], k: int) -> None:
        super().__init__()
        self.known = _kept(known)
        self.lengths = _kept((known**2).sum(axis=1))
        self.votes = _kept(votes)
        self.k = k

    def forward(self, features: Tensor) -> Tensor:
        nearest = (self.lengths - 2 * features @ self.known.T).topk(self.k, largest=False).indices
        weights = 1 / (self.known[nearest] - features[:, None]).square().sum(dim=2).sqrt().clamp(min=1e-12)
        return (weights[..., None] * self.votes[nearest]).sum(dim=1) / weights.sum(dim=1, keepdim=True)


def classifier_module(fitted: Fitted) -> nn.Module:
    if isinstance(fitted, FittedBooster):
        return _booster(fitted.booster)
    if not isinstance(fitted, FittedEstimator):
        raise UserError(f"A classifier of the class {type(fitted).__name__} cannot be exported.")
    estimator = fitted.estimator
    columns = np.eye(fitted.classes)[estimator.classes_]
    if hasattr(estimator, "coef_"):
        weight, bias = estimator.coef_, estimator.intercept_
        if len(weight) == 1:  # of two classes, scikit-learn scores the second against zero
            weight, bias = np.vstack([0 * weight, weight]), np.append(0, bias)
        return nn.Sequential(
            _linear(weight, bias), nn.Softmax(dim=1), _linear(columns.T, np.zeros(fitted.classes))
        )
    if hasattr(estimator, "estimators_"):
        trees = [member.tree_ for member in estimator.estimators_]
        return Trees(
            [
                Tree(
                    t.feature,
                    _rounded_down(t.threshold),
                    t.children_left,
                    t.children_right,
                    t.value[:, 0] @ columns / len(trees),
                )
                for t in trees
            ]
        )
    return Neighbours(estimator._fit_X, columns[estimator._y], estimator.n_neighbors)


def _booster(booster: Any) -> nn.Module:
    learner, trees = json.loads(booster.save_raw("json"))["learner"], []
    model, classes = learner["gradient_booster"]["model"], int(learner["learner_model_param"]["num_class"])
    for tree, label in zip(model["trees"], model["tree_info"], strict=True):
        numbers = np.array(tree["split_conditions"], np.float32)  # a leaf's is its value
        feature, left, right = (
            np.array(tree[key]) for key in ("split_indices", "left_children", "right_children")
        )
        # XGBoost goes left only below its threshold.
        threshold = np.nextafter(numbers, -np.inf)
        trees.append(Tree(feature, threshold, left, right, numbers[:, None] * np.eye(classes)[label]))
    start = np.broadcast_to(json.loads(learner["learner_model_param"]["base_score"]), classes)
    return nn.Sequential(Trees(trees), _linear(np.eye(classes), start), nn.Softmax(dim=1))


def _rounded_down(thresholds: NDArray[np.float64]) -> NDArray[np.float32]:
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, -np.inf), nearest)


def _linear(weight: NDArray[Any], bias: NDArray[Any]) -> nn.Module:
    layer = nn.Linear(*weight.shape[::-1])
    layer.weight, layer.bias = _kept(weight), _kept(bias.astype(float))
    return layer


def _kept(array: NDArray[Any]) -> nn.Parameter:
    kind = torch.float32 if array.dtype.kind == "f" else torch.int64
    return nn.Parameter(torch.tensor(array, dtype=kind), requires_grad=False)
