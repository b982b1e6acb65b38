"""manifest.csv: a row for each image, and the memory of what has been ingested."""

import csv
import io
import math
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from bench.data.tables import read_table
from bench.errors import UserError
from bench.ingest.names import MANIFEST_FILE


@dataclass(frozen=True)
class Entry:
    """One row, as text."""

    path: str
    label: str
    group: str
    video: str
    time: str
    rank: str
    sharpness: str
    stillness: str
    novelty: str
    left: str
    top: str
    right: str
    bottom: str
    start: str
    end: str
    digest: str

    @property
    def span(self) -> tuple[float, float]:
        return float(self.start), float(self.end or math.inf)


COLUMNS = [column.name for column in fields(Entry)]


class Manifest:
    """Rows are only ever appended, so that a user's edits and added columns stay."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / MANIFEST_FILE
        self.by_line: dict[int, Entry] = {}
        self._by_digest: dict[str, list[Entry]] = {}
        if self.path.exists():
            self._read()

    def of_video(self, digest: str) -> list[Entry]:
        return self._by_digest.get(digest, [])

    def append(self, entries: Iterable[Entry]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        with self.path.open("a+b") as file:
            if file.tell() == 0:
                writer.writerow(COLUMNS)
            else:
                file.seek(-1, io.SEEK_END)
                if file.read(1) != b"\n":
                    text.write("\n")
            for entry in entries:
                writer.writerow(astuple(entry))
                self._remember(next(reversed(self.by_line), 1) + 1, entry)
            file.write(text.getvalue().encode(errors="backslashreplace"))

    def _remember(self, line: int, entry: Entry) -> None:
        self.by_line[line] = entry
        self._by_digest.setdefault(entry.digest, []).append(entry)

    def _read(self) -> None:
        with self.path.open(encoding="utf-8-sig", errors="replace") as file:
            header = file.readline().strip().replace('"', "").split(",")
        if header[: len(COLUMNS)] != COLUMNS:
            raise UserError(
                f"Cannot add to {self.path}: its first line is not {','.join(COLUMNS)}. Choose another --out."
            )
        for row in read_table(self.path, COLUMNS):
            entry = Entry(**row.cells)
            try:
                if entry.digest:  # a row for a user's own photo has none
                    _ = entry.span
            except ValueError as error:
                raise UserError(f"{self.path}, line {row.line}: start and end must be seconds.") from error
            self._remember(row.line, entry)
