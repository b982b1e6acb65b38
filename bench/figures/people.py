"""Figures of telling people apart."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from scipy.special import ndtri

from bench.evaluation.biometrics import (
    accuracy_by_action_and_person,
    best_scores,
    claims,
    equal_error_rate,
    error_rates,
)
from bench.evaluation.predictions import Prediction

DET_TICKS = np.array([0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95])
DET_EDGE = 0.0005
"""Where a rate of 0 is drawn, since on these axes it lies at infinity."""


def det_curve(rows: Sequence[Prediction]) -> Figure:
    figure = Figure((5.4, 5.2), layout="tight")
    axes, ends = figure.subplots(), ndtri([0.8 * DET_EDGE, 0.97])
    axes.plot(ends, ends, ":", color="grey")
    for name, (true, false) in {
        "Verification": claims(rows),
        "Enrolled or stranger": best_scores(rows),
    }.items():
        if len(true) and len(false):
            eer = equal_error_rate(true, false)
            rates = ndtri(np.clip(error_rates(true, false), DET_EDGE, 1 - DET_EDGE))
            [line] = axes.plot(*rates, label=f"{name}: EER {eer:.1%}")
            axes.plot(*[ndtri(max(eer, DET_EDGE))] * 2, "o", color=line.get_color())
    labels = [f"{100 * tick:g}%" for tick in DET_TICKS]
    axes.set_xticks(ndtri(DET_TICKS), labels)
    axes.set_yticks(ndtri(DET_TICKS), labels)
    axes.set(xlim=ends, ylim=ends, xlabel="False acceptances", ylabel="False rejections", title="DET curve")
    axes.grid(alpha=0.25)
    axes.legend(loc="upper center")
    return figure


def actions_by_people(rows: Sequence[Prediction]) -> Figure:
    actions, people, accuracies = accuracy_by_action_and_person(rows)
    figure = Figure((min(20, 3.2 + 0.7 * len(people)), min(20, 1.3 + 0.27 * len(actions))), layout="tight")
    axes = figure.subplots()
    axes.imshow(accuracies, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(people)), [name[:14] for name in people], rotation=30, rotation_mode="xtick")
    axes.set_yticks(range(len(actions)), [name[:28] for name in actions])
    axes.set(xlabel="Person", title="Test accuracy by action and person")
    for action, person in np.argwhere(~np.isnan(accuracies)) if accuracies.size <= 1000 else ():
        share = accuracies[action, person]
        axes.text(
            person, action, f"{share:.0%}", ha="center", va="center", c="w" if share > 0.6 else "k", size=8
        )
    return figure
