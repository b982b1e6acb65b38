"""Which figures a run has, and how they are saved."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from bench.atomic import atomic_folder
from bench.evaluation.predictions import read_predictions
from bench.experiment.record import EXHIBITS_FILE, read_record
from bench.figures import insides, outcomes

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "legend.frameon": False,
    "text.parse_math": False,  # class names are a user's text
}


def draw_all(run_folder: Path, destination: Path) -> None:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(), atomic_folder(destination) as staged:
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for name, figure in _figures(run_folder):
            figure.savefig(staged / f"{name}.png", dpi=110, pil_kwargs={"compress_level": 1})


def _figures(folder: Path) -> Iterator[tuple[str, Figure]]:
    record = read_record(folder)
    history, classes = record.fits[0].history, np.array(record.data.classes)
    exhibits = dict(np.load(folder / EXHIBITS_FILE)) if (folder / EXHIBITS_FILE).is_file() else {}
    if "trained_on" in exhibits:
        yield (
            "contact-sheet",
            outcomes.contact_sheet(exhibits["trained_on"], classes[exhibits["trained_on_labels"]]),
        )
    if history and {"epoch", "val_loss"} <= history[0].keys():
        yield "curves", outcomes.curves(record.fits)
    if record.headline == "accuracy":
        yield "confusion", outcomes.confusion(read_predictions(folder), record.data.classes)
    if search := record.fits[0].search:
        yield "search", outcomes.search_progress(search, record.search or "")
    if record.robustness:
        yield "robustness", outcomes.robustness(record.robustness)
    if "features" in exhibits:
        yield "features", insides.features(exhibits["features"], classes[exhibits["feature_labels"]])
    if "filters" in exhibits:
        yield "filters", insides.filters(exhibits["filters"])
    if len(exhibits.get("layer_names", ())):
        epochs = [0, *(row["epoch"] for row in history)]
        yield (
            "weights",
            insides.weights(
                epochs, exhibits["layer_names"], exhibits["layer_norms"], exhibits["weight_traces"]
            ),
        )
