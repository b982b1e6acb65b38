"""Figures of where a method found the hand."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

MISSED, EXTRA, RIGHT = (0.2, 0.5, 1.0), (1.0, 0.15, 0.2), (0.2, 0.9, 0.3)
TRACK_COLUMNS = ("Frame, and the path", "Mask", "Distance", "LoG", "Stable maxima", "SIFT")


def tinted(
    pictures: NDArray[np.uint8], masks: NDArray[np.bool_], colour: tuple[float, ...], strength: float
) -> NDArray[np.uint8]:
    mixed = (1 - strength) * pictures + strength * 255 * np.array(colour)
    return np.where(masks[..., None], mixed, pictures).astype(np.uint8)


def overlays(
    photos: NDArray[np.uint8],
    truths: NDArray[np.bool_],
    answers: NDArray[np.bool_],
    scores: NDArray[np.float64],
) -> Figure:
    """The first half of the cases are the best, and the second half the worst."""
    shown = tinted(photos, truths & answers, RIGHT, 0.25)
    shown = tinted(tinted(shown, truths & ~answers, MISSED, 0.7), ~truths & answers, EXTRA, 0.7)
    figure = Figure((len(photos), 4.9), layout="constrained")
    grid = figure.subplots(2, len(photos) // 2, squeeze=False)
    for axes, picture, score in zip(grid.flat, shown, scores, strict=True):
        axes.imshow(picture)
        axes.set(title=f"IoU {score:.3f}", xticks=[], yticks=[], frame_on=False)
    grid[0, 0].set_ylabel("Best test photos")
    grid[1, 0].set_ylabel("Worst test photos")
    meanings = {"skin, found": RIGHT, "skin, missed": MISSED, "not skin, but taken for it": EXTRA}
    patches = [Patch(color=colour, label=name) for name, colour in meanings.items()]
    figure.legend(handles=patches, loc="outside lower center", ncols=3)
    return figure


def tracks(
    frames: NDArray[np.uint8], maps: NDArray[np.uint8], paths: NDArray[np.float64], labels: NDArray[np.str_]
) -> Figure:
    """A column for each clip. `maps` ends in the mask, and `paths` is in shares of the frame's sides."""
    figure = Figure((1.25 * len(frames) + 0.4, 1.25 * len(TRACK_COLUMNS) + 0.3), layout="constrained")
    grid = figure.subplots(
        len(TRACK_COLUMNS), len(frames), squeeze=False, subplot_kw={"xticks": [], "yticks": []}
    )
    for column, frame, layers, path, label in zip(grid.T, frames, maps, paths, labels, strict=True):
        column[0].imshow(frame, extent=(0, 1, 1, 0))
        column[0].plot(*path.T, ".-", color="cyan", lw=1, ms=2, scalex=False, scaley=False)
        column[0].set_title(label[:16])
        for axes, layer in zip(column[1:], np.roll(np.moveaxis(layers, -1, 0), 1, axis=0), strict=True):
            axes.imshow(
                layer,
                cmap="gray",
                vmin=0,
                vmax=255 if layer.max() > 128 else max(1, layer.max()),
                interpolation="nearest",
            )
    for axes, name in zip(grid[:, 0], TRACK_COLUMNS, strict=True):
        axes.set_ylabel(name, size=8)
    return figure
