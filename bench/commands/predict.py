"""`predict`: a run's model on new photos, videos or recordings."""

import math
import os
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import get_args

from bench.atomic import atomic_file
from bench.commands.options import add_model
from bench.console import console, counted, error_console
from bench.csv_files import csv_text
from bench.errors import UserError
from bench.methods.settings import Device
from bench.predict.batch import Batch, Row
from bench.predict.model import Model

COLUMNS = ("id", "prediction", "confidence", "start", "end")


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench predict",
        description="Name each picture or recording, write its mask, or give a video's timeline of labels.",
    )
    add_model(parser)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE_OR_DIR")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write a table, in place of printing")
    parser.add_argument(
        "--annotate", action="store_true", help="also write each video with its labels drawn on"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for masks and videos; default: outputs/predicted-<run's id>"
    )
    parser.add_argument(
        "--window", type=float, metavar="SECONDS", help="a clip model's answer for each such stretch"
    )
    parser.add_argument(
        "--action", metavar="NAME", help="where identity has a model for each; default: by folder"
    )
    parser.add_argument("--device", choices=get_args(Device), default="auto")
    options = parser.parse_intermixed_args(arguments)
    if options.window is not None and not 0 < options.window < math.inf:
        raise UserError("--window must be more than 0.")
    if options.csv and options.csv.exists() and not _is_our_table(options.csv):
        raise UserError(f"{options.csv} is there already, and predict did not write it. Choose another name.")

    model = Model(
        options.run,
        fold=options.fold,
        action=options.action,
        device=options.device,
        trust_code=options.trust_code,
    )
    out = options.out or Path("outputs", f"predicted-{model.record.id}")
    batch = Batch(model, out, options.window, options.annotate)
    if options.csv:
        _write(list(batch.rows(options.files)), options.csv, has_masks=model.kind == "mask")
    else:
        for row in batch.rows(options.files):
            print("  ".join(filter(None, _cells(row))))
    if batch.written:
        console.print(f"Wrote {counted(len(batch.written), 'file')} to {out}")
    if model.kind != "mask" and not model.is_calibrated:
        error_console.print("Confidence is not calibrated: the run holds no calibration on validation data.")
    if batch.problems:
        raise UserError("\n".join(["Not predicted:", *batch.problems]))
    return 0


def _cells(row: Row) -> list[str]:
    numbers = ((row.confidence, ".4f"), (row.start, ".2f"), (row.end, ".2f"))
    name = row.id.encode(errors="backslashreplace").decode()
    return [
        name,
        row.prediction,
        *("" if number is None else format(number, style) for number, style in numbers),
    ]


def _write(rows: list[Row], path: Path, has_masks: bool) -> None:
    """A mask's path starts from the table's folder."""
    if not rows:
        return
    for at, row in enumerate(rows):
        if has_masks and row.start is None:
            rows[at] = replace(row, prediction=Path(os.path.relpath(row.prediction, path.parent)).as_posix())
    width = len(COLUMNS) if any(row.end is not None for row in rows) else 3
    with atomic_file(path) as file:
        file.write(csv_text(COLUMNS[:width], (_cells(row)[:width] for row in rows)).encode())
    console.print(f"Wrote {counted(len(rows), 'row')} to {path}")


def _is_our_table(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(100).strip().decode(errors="replace") in (
            "",
            ",".join(COLUMNS[:3]),
            ",".join(COLUMNS),
        )
