"""Which figures a run has, and how they are saved."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from bench.atomic import atomic_folder
from bench.evaluation.predictions import UNKNOWN, read_predictions
from bench.experiment.record import EXHIBITS_FILE, read_record
from bench.figures import hands, insides, outcomes, people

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
        pictures = exhibits["trained_on"]
        if "trained_on_masks" in exhibits:
            pictures = hands.tinted(pictures, exhibits["trained_on_masks"], hands.RIGHT, 0.25)
        labels = (
            classes[exhibits["trained_on_labels"]]
            if "trained_on_labels" in exhibits
            else [""] * len(pictures)
        )
        yield (
            "contact-sheet",
            outcomes.contact_sheet(pictures, (label[:20] for label in labels), "What the model trained on"),
        )
    if "mistakes" in exhibits:
        captions = (f"{label[:20]}\n→ {answer[:18]}" for label, answer in exhibits["mistake_answers"])
        yield (
            "mistakes",
            outcomes.contact_sheet(exhibits["mistakes"], captions, "The worst mistakes: truth → answer"),
        )
    if history and {"epoch", "train_loss"} <= history[0].keys():
        yield "curves", outcomes.curves(record.fits, record.headline)
    if record.headline == "accuracy":
        rows = read_predictions(folder)
        answers = [*record.data.classes, *[UNKNOWN] * (UNKNOWN in record.per_class)]
        yield "confusion", outcomes.confusion(rows, answers)
        if "eer" in record.metrics["test"]:
            yield "det", people.det_curve(rows)
            yield "actions", people.actions_by_people(rows)
    if "overlay_photos" in exhibits:
        parts = ("photos", "truths", "answers", "scores")
        yield "overlays", hands.overlays(*(exhibits[f"overlay_{part}"] for part in parts))
    if "track_maps" in exhibits:
        frames, maps, paths = (exhibits[f"track_{part}"] for part in ("frames", "maps", "paths"))
        yield "keypoints", hands.tracks(frames, maps, paths, classes[exhibits["track_labels"]])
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
