"""Figures of what a method was shown, and how it did."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from bench.evaluation.predictions import Prediction
from bench.experiment.record import FitRecord, SearchRecord

SHEET_COLUMNS = 8
MOST_CLASSES_NAMED = 60
FURTHER_SCORES = {"precision": "precision", "recall": "recall", "f1": "F1", "auc": "AUC"}


def contact_sheet(pictures: NDArray[np.uint8], labels: Iterable[str], title: str) -> Figure:
    rows = math.ceil(len(pictures) / SHEET_COLUMNS)
    figure = Figure((1.25 * SHEET_COLUMNS, 1.55 * rows + 0.35))
    axes = figure.add_axes((0, 0, 1, 1 - 0.35 / figure.get_figheight()), frame_on=False, xticks=[], yticks=[])
    for number, (picture, label) in enumerate(zip(pictures, labels, strict=False)):
        top, left = 1.24 * (number // SHEET_COLUMNS), number % SHEET_COLUMNS
        axes.imshow(picture, extent=(left + 0.02, left + 0.98, top + 0.96, top), interpolation="nearest")
        axes.text(left + 0.5, top + 0.99, label, ha="center", va="top", size=8)
    axes.set(xlim=(0, SHEET_COLUMNS), ylim=(1.24 * rows, 0))
    figure.suptitle(title, y=1 - 0.1 / figure.get_figheight())
    return figure


def curves(fits: Sequence[FitRecord], headline: str) -> Figure:
    """One pair of lines for each fold; and the first fold's further scores on validation data."""
    further = [name for name in FURTHER_SCORES if f"val_{name}" in fits[0].history[0]]
    figure = Figure((12.5 if further else 9, 3.4), layout="tight")
    panels = figure.subplots(1, 3 if further else 2)
    for axes, measure in zip(panels, (headline, "loss"), strict=False):
        for fit in fits:
            epochs = [row["epoch"] for row in fit.history]
            for part, name, colour in (("train", "training", "C0"), ("val", "validation", "C1")):
                if values := [row[key] for row in fit.history if (key := f"{part}_{measure}") in row]:
                    axes.plot(
                        epochs, values, ".-", color=colour, ms=4, label=name if fit is fits[0] else None
                    )
            if "chosen_epoch" in fit.details:
                label = "weights kept" if fit is fits[0] else None
                axes.axvline(fit.details["chosen_epoch"], color="grey", ls=":", label=label)
        axes.set(xlabel="Epoch", title="IoU" if measure == "iou" else measure.capitalize())
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].legend()
    for name in further:
        points = [(row["epoch"], row.get(f"val_{name}", math.nan)) for row in fits[0].history]
        panels[2].plot(*np.transpose(points), ".-", ms=3, lw=1, label=FURTHER_SCORES[name])
    if further:
        panels[2].set(xlabel="Epoch", title="On validation data")
        panels[2].legend()
    return figure


def confusion_counts(rows: Sequence[Prediction], classes: Sequence[str]) -> NDArray[np.int64]:
    """(true class, predicted class)."""
    number_of = {name: number for number, name in enumerate(classes)}
    counts = np.zeros((len(classes), len(classes)), np.int64)
    np.add.at(
        counts, ([number_of[row.label] for row in rows], [number_of[row.prediction] for row in rows]), 1
    )
    return counts


def confusion(rows: Sequence[Prediction], classes: Sequence[str]) -> Figure:
    counts = confusion_counts(rows, classes)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    side = min(14, 3 + 0.3 * len(classes))
    figure = Figure((side, side), layout="tight")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set(xlabel="Predicted", ylabel="True", title=f"{len(rows):,} test samples")
    if len(classes) <= MOST_CLASSES_NAMED:
        names = [name[:24] for name in classes]
        slant = 45 if max(map(len, names)) > 2 else 0
        axes.set_xticks(range(len(classes)), names, rotation=slant, rotation_mode="xtick")
        axes.set_yticks(range(len(classes)), names)
        for true, predicted in np.argwhere(counts):
            colour = "white" if shares[true, predicted] > 0.6 else "black"
            axes.text(
                predicted, true, str(counts[true, predicted]), ha="center", va="center", c=colour, size=8
            )
    return figure


def robustness(accuracies: dict[str, list[float]]) -> Figure:
    figure = Figure((6, 3.8), layout="tight")
    axes = figure.subplots()
    for change, levels in accuracies.items():
        if change != "none":
            axes.plot([*accuracies["none"], *levels], ".-", label=change)
    axes.set(xlabel="Level of the change", xticks=range(len(levels) + 1), ylim=(0, 1), title="Test accuracy")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def search_progress(search: SearchRecord, sampler: str) -> Figure:
    numbers = np.arange(1, len(search.trials) + 1)
    scores = np.array([math.nan if trial.score is None else trial.score for trial in search.trials])
    figure = Figure((6.5, 3.6), layout="tight")
    axes = figure.subplots()
    axes.plot(numbers, scores, "o", color="C0", label="candidate")
    axes.step(numbers, np.fmax.accumulate(scores), where="post", color="C1", label="best so far")
    axes.plot(numbers[search.best], scores[search.best], "*", color="C1", ms=14, label="kept")
    if len(failed := numbers[np.isnan(scores)]):
        axes.plot(
            failed,
            [0.03] * len(failed),
            "x",
            color="C3",
            transform=axes.get_xaxis_transform(),
            label="failed",
        )
    axes.set(xlabel="Training", ylabel=f"Validation {search.fitness}", title=f"search={sampler}")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
