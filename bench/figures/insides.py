"""GAMNet's Figures 5 to 9, for any network: its features, its first filters, and its weights over time."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from bench.data.cache import evenly_spaced

MOST_FEATURES = 256
MOST_LAYERS = 10
REDUNDANT_SIMILARITY = 0.9


def features(values: NDArray[np.float32], labels: NDArray[np.str_]) -> Figure:
    """(examples, F): what the head is given for one validation sample of each class."""
    shown = evenly_spaced(values.shape[1], MOST_FEATURES)
    figure = Figure((9, 4.4 + 0.16 * len(labels)), layout="constrained")
    lines, heat = figure.subplots(2, 1, sharex=True, height_ratios=[3, 1 + 0.16 * len(labels)])
    for row, label in zip(values[:10, shown], labels, strict=False):
        lines.plot(shown, row, lw=0.9, label=f" {label[:24]}")  # a leading "_" would hide the label
    lines.set(ylabel="Value", title="Features of one validation sample of each class")
    lines.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8)
    extent = (-0.5, values.shape[1] - 0.5, len(labels) - 0.5, -0.5)
    image = heat.imshow(
        values[:, shown], cmap="coolwarm", aspect="auto", extent=extent, interpolation="nearest"
    )
    heat.set_yticks(range(len(labels)), [label[:24] for label in labels])
    heat.set(xlabel="Feature")
    figure.colorbar(image, cax=heat.inset_axes((1.02, 0, 0.02, 1)))
    return figure


def filter_similarity(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """(filters, filters) cosines."""
    flat = weights.reshape(len(weights), -1)
    unit = flat / np.linalg.norm(flat, axis=1, keepdims=True).clip(min=1e-12)
    cosines: NDArray[np.float32] = unit @ unit.T
    return cosines


def redundant_filters(weights: NDArray[np.float32]) -> int:
    """How many nearly repeat an earlier one. An opposite filter does not: ReLU keeps the other half."""
    return int((np.tril(filter_similarity(weights), -1) > REDUNDANT_SIMILARITY).any(axis=1).sum())


def filters(weights: NDArray[np.float32]) -> Figure:
    """(filters, h, w, 3)."""
    count, height, width, _ = weights.shape
    columns = math.ceil(math.sqrt(count))
    grid = np.ones((math.ceil(count / columns) * (height + 1), columns * (width + 1), 3))
    for number, kernel in enumerate(weights):
        top, left = number // columns * (height + 1), number % columns * (width + 1)
        grid[top : top + height, left : left + width] = 0.5 + kernel / max(1e-12, 2 * np.abs(kernel).max())
    figure = Figure((9, 4.2), layout="tight")
    pictures, likeness = figure.subplots(1, 2)
    pictures.imshow(grid, interpolation="nearest")
    pictures.set(
        title=f"The first layer's {count} filters; grey is zero", xticks=[], yticks=[], frame_on=False
    )
    image = likeness.imshow(filter_similarity(weights), cmap="coolwarm", vmin=-1, vmax=1)
    title = f"{redundant_filters(weights)} repeat another (cosine above {REDUNDANT_SIMILARITY})"
    likeness.set(title=title, xlabel="Filter", ylabel="Filter")
    figure.colorbar(image, label="Cosine similarity")
    return figure


def weights(
    epochs: Sequence[float], names: NDArray[np.str_], norms: NDArray[np.float64], traces: NDArray[np.float64]
) -> Figure:
    """`norms` is (epochs, layers), and `traces` (epochs, weights)."""
    figure = Figure((12, 3.6), layout="constrained")
    single, by_layer, whole = figure.subplots(1, 3)
    single.plot(epochs, traces, lw=0.9)
    single.set(xlabel="Epoch", title=f"{traces.shape[1]} weights of {names[0]}")
    for layer in evenly_spaced(len(names), MOST_LAYERS):
        by_layer.plot(epochs, norms[:, layer], label=names[layer])
    by_layer.set(xlabel="Epoch", title="Frobenius norm by layer")
    by_layer.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=7)
    whole.plot(epochs, np.linalg.norm(norms, axis=1))
    whole.set(xlabel="Epoch", title="Frobenius norm of all trained weights")
    return figure
