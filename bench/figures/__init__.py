"""A run's figures, drawn from its folder alone. They are no part of the run's identity, and need no torch."""

from pathlib import Path

FIGURES_FOLDER = "figures"
SHOWING_DATA = {
    "mistakes": "The test samples that it got most wrong",
    "overlays": "The best and the worst masks",
    "keypoints": "From a frame to its keypoint maps",
    "contact-sheet": "What it trained on",
}
"""Captions of the figures that hold pictures of the data, and are never published."""
CAPTIONS = {
    "det": "False acceptances against false rejections",
    "actions": "Accuracy by action and person",
    "search": "The search",
    "robustness": "Accuracy on changed photos",
    "features": "What the head is given, for one sample of each class",
    "filters": "The first layer's filters, and how alike they are",
    "weights": "Weights and their norms during training",
}
"""Of the other figures that a report does not draw for itself."""


def draw_figures(run_folder: Path) -> None:
    """Write `figures/*.png`, unless they are there."""
    if not (run_folder / FIGURES_FOLDER).is_dir():
        # Matplotlib is slow to import, and a sweep that is only reused does not need it.
        from bench.figures.gallery import draw_all

        draw_all(run_folder, run_folder / FIGURES_FOLDER)
