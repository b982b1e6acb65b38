"""A run's figures, drawn from its folder alone. They are no part of the run's identity, and need no torch."""

from pathlib import Path

FIGURES_FOLDER = "figures"


def draw_figures(run_folder: Path) -> None:
    """Write `figures/*.png`, unless they are there."""
    if not (run_folder / FIGURES_FOLDER).is_dir():
        # Matplotlib is slow to import, and a sweep that is only reused does not need it.
        from bench.figures.gallery import draw_all

        draw_all(run_folder, run_folder / FIGURES_FOLDER)
