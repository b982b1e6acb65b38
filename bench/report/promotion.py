"""Copy runs into a folder of small records that can be committed and published."""

import gzip
import shutil
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from bench.atomic import atomic_folder
from bench.csv_files import as_typed, compressed, csv_text, read_columns
from bench.evaluation.predictions import PREDICTIONS_FILE, ROBUSTNESS_FILE, SCORE
from bench.experiment.compose import OWN_FILE_KEYS
from bench.experiment.record import RECORD_FILE
from bench.figures import FIGURES_FOLDER
from bench.report.entries import Entry
from bench.report.pages import file_name
from bench.report.run_pages import figures_of
from bench.report.runs import Run

FIGURE_COLOURS = 48


def why_left_out(entry: Entry, own_data: bool) -> str | None:
    record = entry.record
    if entry.outdated:
        return "the same recipe was run again on later code"
    if record.data.synthetic:
        return "synthetic data"
    if not own_data and any(word.partition("=")[0] in OWN_FILE_KEYS for word in entry.overrides):
        return "they name your own files; --own-data lets them in"
    return None


def promote(entries: Sequence[Entry], kept: Sequence[Entry], records: Path) -> tuple[int, int]:
    """Returns how many runs were added, and how many of `kept` they replaced."""
    present = {run.record.id for entry in kept for run in entry.runs}
    added = 0
    for entry in entries:
        for run in entry.runs:
            if run.record.id not in present:
                name = f"{file_name(run.record.task)}-{file_name(run.record.model)}-seed{run.record.seed}"
                _copy(run, records / f"{name}-{file_name(run.record.id)}", with_figures=run is entry.runs[0])
                added += 1
    newer = {(entry.experiment, run.record.seed): run.record for entry in entries for run in entry.runs}
    replaced = [
        run
        for entry in kept
        for run in entry.runs
        if (new := newer.get((entry.experiment, run.record.seed)))
        and new.id != run.record.id
        and new.finished > run.record.finished
        and compressed(run.folder / PREDICTIONS_FILE).is_file()  # never a whole run, which holds its model
    ]
    for run in replaced:
        shutil.rmtree(run.folder)
    return added, len(replaced)


def _copy(run: Run, destination: Path, with_figures: bool) -> None:
    """No model, no scores by class, and no picture of the data."""
    with atomic_folder(destination) as staged:
        (staged / RECORD_FILE).write_text(run.record.model_dump_json() + "\n", encoding="utf-8")
        for name in (PREDICTIONS_FILE, *[ROBUSTNESS_FILE] * bool(run.record.robustness)):
            columns = {
                key: as_typed(cells)
                for key, cells in read_columns(run.folder / name).items()
                if not key.startswith(SCORE)
            }
            text = csv_text(columns, zip(*columns.values(), strict=True))
            compressed(staged / name).write_bytes(gzip.compress(text.encode(), mtime=0))
        for path in figures_of(run, public=True) if with_figures else ():
            (staged / FIGURES_FOLDER).mkdir(exist_ok=True)
            with Image.open(path) as figure:
                small = figure.convert("RGB").quantize(FIGURE_COLOURS, Image.Quantize.FASTOCTREE)
                small.save(staged / FIGURES_FOLDER / path.name, optimize=True)
