"""A user's recordings as CSV files: a row a frame, with its time, and x, y and z for each joint."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bench.data.joints import MCP, NAMES, PIP, SIDES, Joints, acting_hand, by_hand, is_seen, resampled
from bench.data.tables import TableRow, read_table
from bench.errors import UserError
from bench.settings import Settings

COLUMNS = [f"{side}{joint}{axis}" for side in SIDES for joint in NAMES for axis in "xyz"]
SECONDS = {"s": 1, "ms": 1e-3, "us": 1e-6}
MILLIMETRES = {"mm": 1, "cm": 10, "m": 1000}
MOST_SECONDS = 600
LONGEST_PAUSE_SECONDS = 0.5
BONE_MILLIMETRES = (12, 100)


class JointSettings(Settings):
    time_unit: Literal["s", "ms", "us"] = "s"
    length_unit: Literal["mm", "cm", "m"] = "mm"


@dataclass(frozen=True)
class JointFiles:
    root: Path
    names: tuple[str, ...]
    digest: str
    settings: JointSettings

    def __len__(self) -> int:
        return len(self.names)

    def read(self, index: int, size: int | None) -> Joints:
        path = self.root / self.names[index]
        rows = read_table(path, ["time"], COLUMNS, _standard_name)
        if len(rows) < 2:
            raise UserError(f"{path} needs a row for each frame, and has {len(rows)}.")
        values = np.array([_numbers(path, row) for row in rows])
        seconds, first = np.unique(values[:, 0] * SECONDS[self.settings.time_unit], return_index=True)
        _check_times(path, seconds)
        joints = _whole_hands(path, rows, values[:, 1:])[first] * MILLIMETRES[self.settings.length_unit]
        recording = resampled(seconds, joints)
        _check_size(path, recording)
        return recording


@lru_cache(maxsize=4096)
def _standard_name(heading: str) -> str:
    """`rightIndexTipPosition.x`, `Right index tip X (mm)` and `index_tip_x` are one column."""
    name = re.sub(r"\(.*\)|\[.*\]|position|finger|[\W_]", "", heading.casefold()).replace("little", "pinky")
    if name in ("t", "time", "timestamp"):
        return "time"
    return name if name.startswith(SIDES) else f"right{name}"


def _numbers(path: Path, row: TableRow) -> list[float]:
    numbers = []
    for column, cell in row.cells.items():
        try:
            numbers.append(float(cell.replace(",", ".") or "nan"))
        except ValueError:
            numbers.append(np.inf)
        if np.isinf(numbers[-1]) or (column == "time" and np.isnan(numbers[-1])):
            raise UserError(f"{path}, line {row.line}: '{cell}' under {column} is not a number.")
    return numbers


def _whole_hands(path: Path, rows: list[TableRow], values: NDArray[np.float64]) -> Joints:
    joints = values.reshape(len(values), -1, 3).astype(np.float32)
    gaps, filled = np.isnan(by_hand(joints)).reshape(len(rows), len(SIDES), -1), np.nan_to_num(joints)
    if len(partial := np.argwhere(gaps & is_seen(filled)[..., None])):
        frame, side, column = partial[0]
        name = f"{SIDES[side]} {NAMES[column // 3]} {'xyz'[column % 3]}"
        raise UserError(f"{path}, line {rows[frame].line}: a hand has some joints, but no '{name}'.")
    return filled


def _check_times(path: Path, seconds: NDArray[np.float64]) -> None:
    if len(seconds) < 2:
        raise UserError(f"{path}: every row has the same time. Write times with all of their digits.")
    length, step = seconds[-1] - seconds[0], np.median(np.diff(seconds))
    if length > MOST_SECONDS or not 1e-4 < step <= LONGEST_PAUSE_SECONDS:
        raise UserError(
            f"{path} would last {length:g} s, with {step:g} s between frames. The limits are "
            f"{MOST_SECONDS} s, and 0.0001 to {LONGEST_PAUSE_SECONDS} s. "
            f"Set data.joints.time_unit to one of: {', '.join(SECONDS)}."
        )


def _check_size(path: Path, recording: Joints) -> None:
    hand = acting_hand(recording)
    if not len(hand):
        raise UserError(f"{path} shows no hand. Its columns need names such as palm_x and left_index_tip_z.")
    bone = np.median(np.linalg.norm(hand[:, PIP] - hand[:, MCP], axis=2))
    if not BONE_MILLIMETRES[0] < bone < BONE_MILLIMETRES[1]:
        raise UserError(
            f"In {path}, a finger's first bone would be {bone:.3g} mm long. "
            f"Set data.joints.length_unit to one of: {', '.join(MILLIMETRES)}."
        )
