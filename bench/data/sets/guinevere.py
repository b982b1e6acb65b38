"""Leap Motion recordings, laid out `guinevere_unified/<action>/<person>/<action>-<repetition>.json`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bench.data.dataset import Dataset, Sample
from bench.data.joints import NAMES, SIDES, Joints, resampled
from bench.data.sets.download import Download
from bench.errors import UserError
from bench.settings import Kind, Settings

ENROLLED = ("01.json", "02.json")
"""Of each four repetitions. Some actions have several series of four, such as by palm and by finger."""


class Guinevere(Settings):
    download: Download

    def load(self, kind: Kind) -> Dataset:
        files = self.download.obtain()
        samples = []
        for name in files.names:
            _, action, person, file = name.split("/")
            samples.append(Sample(name, person, name, "train" if file.endswith(ENROLLED) else "test", action))
        return Dataset(tuple(samples), LeapFiles(files.root, files.names, self.download.digest))


@dataclass(frozen=True)
class LeapFiles:
    root: Path
    names: tuple[str, ...]
    digest: str

    def __len__(self) -> int:
        return len(self.names)

    def read(self, index: int, size: int | None) -> Joints:
        path = self.root / self.names[index]
        try:
            return _joints(json.loads(path.read_bytes())["paths"])
        except (ValueError, LookupError, TypeError) as error:
            raise UserError(f"{path} is not a recording in the form of the guinevere set.") from error


def _joints(paths: list[Any]) -> Joints:
    points = {path["label"].lower(): path["strokes"][0]["points"] for path in paths}
    tracks = [points[f"{side}{joint}position"] for side in SIDES for joint in NAMES]
    joints = np.array([[(point["x"], point["y"], point["z"]) for point in track] for track in tracks])
    return resampled(np.array([point["t"] for point in tracks[0]]) / 1e6, joints.swapaxes(0, 1))
