"""Several methods, each fitted alone, whose scores are added up."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.methods.arrays import load_arrays, save_arrays
from bench.methods.base import Examples, FitReport, Inputs, Method
from bench.methods.settings import BlendSettings, Device, Setup

WEIGHTS_FILE = "blend.safetensors"
PENALTY = 0.05
"""On the squared weights. Without it, a member that makes no mistake would get an endless one."""


class Blend(Method):
    """Of classifiers."""

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        super().__init__(setup, device)
        self.settings = settings = BlendSettings(**arguments)
        self.members: dict[str, Method] = {
            name: member.method.build(setup, device) for name, member in settings.members.items()
        }
        self.weights = np.array([member.weight for member in settings.members.values()])

    def fit(self, train: Examples, val: Examples) -> FitReport:
        reports = {}
        for name, member in self.members.items():
            member.segmenter_folder, member.trust_code = self.segmenter_folder, self.trust_code
            reports[name] = member.fit(train, val)
        if self.settings.reweigh and len(val.labels):
            self.weights = fitted_weights(self._scores(val.inputs), val.labels)
        self.weights /= self.weights.sum()
        weights = dict(zip(self.members, self.weights.tolist(), strict=True))
        # A record has one history and one set of figures, which the first member that has any supplies.
        shown = next(
            (report for report in reports.values() if report.history or report.exhibits), FitReport()
        )
        return FitReport(
            sum(report.parameters or 0 for report in reports.values()) or None,
            shown.history,
            shown.details | {"weights": weights},
            shown.exhibits,
        )

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float64]]:
        return list(self._scores(inputs) @ self.weights)

    def save(self, folder: Path) -> None:
        save_arrays(folder / WEIGHTS_FILE, weights=self.weights)
        for name, member in self.members.items():
            (folder / name).mkdir()
            member.save(folder / name)

    def load(self, folder: Path) -> None:
        self.weights = load_arrays(folder / WEIGHTS_FILE)["weights"]
        for name, member in self.members.items():
            member.trust_code = self.trust_code
            member.load(folder / name)

    def _scores(self, inputs: Inputs) -> NDArray[np.float64]:
        """(samples, classes, members)"""
        return np.stack([list(member.predict(inputs)) for member in self.members.values()], 2, dtype=float)


def fitted_weights(scores: NDArray[np.float64], labels: NDArray[np.int64]) -> NDArray[np.float64]:
    """The positive weights whose sum of (samples, classes, members) scores is likeliest, read as logits."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    # In this unit, distances and probabilities meet the same penalty. A median ignores an absent class.
    gaps = scores.max(axis=1) - np.median(scores, axis=1)
    units = gaps.mean(axis=0).clip(min=1e-9)

    def loss(weights: NDArray[np.float64]) -> float:
        likelihoods = log_softmax(scores @ (weights / units), axis=1)[np.arange(len(labels)), labels]
        return float(PENALTY * weights @ weights - likelihoods.sum())

    return np.asarray(minimize(loss, np.ones(len(units)), bounds=[(1e-6, None)] * len(units)).x / units)
