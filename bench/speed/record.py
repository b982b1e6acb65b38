"""speed.json: all that a report may say about speed."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from bench.atomic import atomic_file
from bench.digest import value_digest
from bench.errors import UserError

SPEED_FILE = "speed.json"
OF_OTHER_SETUPS = f"speed-{'[0-9a-f]' * 6}.json"


class Timing(BaseModel):
    seconds: float
    """Of the whole process."""
    peak_memory_mb: float | None = None
    """Resident, summed over its processes."""
    work: str = ""
    setting: str = ""
    images_per_second: float | None = None
    """In training, after the first epoch."""
    images_seen: int | None = None
    accuracy: float | None = None
    """On the test part: of masks their IoU, and of a sweep the mean."""
    val_accuracy: float | None = None


class Race(BaseModel):
    kind: str = ""
    name: str
    overrides: list[str] = []
    peer: str = "ImageFolder and Lightning's defaults"
    ours: Timing
    usual: Timing | None
    """`None` where the peer is not installed."""
    speedup: float | None = None
    tenfold: Timing | None = None
    """Ours alone, on ten times the input."""
    tried: list[Timing] = []
    """The peer's settings, of which it was given the best."""
    remark: str = ""
    """How alike the two sides' answers are, where no score says so."""

    def model_post_init(self, context: object) -> None:
        if self.usual and self.speedup is None:
            self.speedup = self.usual.seconds / self.ours.seconds


class SpeedRecord(BaseModel):
    format: Literal[1] = 1
    hardware: dict[str, str | int]
    libraries: dict[str, str]
    races: list[Race]

    @property
    def setup(self) -> str:
        return value_digest([self.hardware, self.libraries])[:6]

    def add_to(self, path: Path) -> Path:
        """Beside the file's other races, or in a file next to it if those are from another setup."""
        if path.exists() and read_speed(path).setup != self.setup:
            path = path.with_stem(f"{path.stem}-{self.setup}")
        earlier = read_speed(path).races if path.exists() else []
        races = {(race.name, *race.overrides): race for race in [*earlier, *self.races]}
        merged = self.model_copy(update={"races": list(races.values())})
        with atomic_file(path) as file:
            file.write(merged.model_dump_json(indent=2).encode() + b"\n")
        return path


def read_speed(path: Path) -> SpeedRecord:
    try:
        return SpeedRecord.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise UserError(f"{path} is damaged, or is not a record that `speed` wrote.") from error


def speed_files_in(roots: Iterable[Path]) -> list[Path]:
    """Those at the top of the folders."""
    names = (SPEED_FILE, OF_OTHER_SETUPS)
    return list(dict.fromkeys(path for root in roots for name in names for path in sorted(root.glob(name))))


def speed_records_in(roots: Iterable[Path]) -> tuple[list[SpeedRecord], list[str]]:
    """With what is wrong with any that cannot be read."""
    records, problems = [], []
    for path in speed_files_in(roots):
        try:
            records.append(read_speed(path))
        except UserError as error:
            problems.append(str(error))
    return records, problems
