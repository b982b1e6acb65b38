"""Find the fitted models in a finished run's folder. Imports no torch."""

from dataclasses import replace
from pathlib import Path

from bench.data.dataset import Dataset
from bench.data.spelling import folded
from bench.errors import UserError
from bench.experiment.record import RECORD_FILE, Record, read_record
from bench.settings import Kind

SEGMENTER_FOLDER = "segmenter"
"""Inside a model that was fitted with one."""


def run_at(folder: Path) -> Record:
    if not (folder / RECORD_FILE).is_file():
        raise UserError(
            f"{folder} is not a run's folder: it has no {RECORD_FILE}. "
            "Name the folder that a run prints after 'Results:'."
        )
    return read_record(folder)


def as_met_by(record: Record, dataset: Dataset, kind: Kind) -> Dataset:
    """The data set, with room for every answer that a run's model can give."""
    if record.config["task"]["kind"] != kind:
        raise UserError(f"That model is for another kind of sample. Add task={record.task}.")
    if kind == "mask":
        return dataset
    known, present = set(map(folded, record.data.classes)), set(map(folded, dataset.classes))
    if unknown := [name for name in dataset.classes if folded(name) not in known]:
        raise UserError(
            f"The model does not know the classes {', '.join(unknown)}. Rename or remove them. "
            f"It knows: {', '.join(record.data.classes)}."
        )
    return replace(
        dataset, absent_classes=tuple(name for name in record.data.classes if folded(name) not in present)
    )


def segmenter_in(run_folder: Path) -> Path:
    """The model of a run that made a segmenter, or the segmenter of one that used it. Of folds, the first."""
    record = run_at(run_folder)
    model = run_folder / record.fits[0].folder
    if record.headline == "iou":
        return model
    if (model / SEGMENTER_FOLDER).is_dir():
        return model / SEGMENTER_FOLDER
    raise UserError(
        f"{run_folder} holds no segmenter: it is a run of task={record.task} model={record.model}. "
        "To make one: python -m bench task=hand_segmentation"
    )
