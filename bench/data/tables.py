"""The one reader of users' tables."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bench.errors import UserError

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ",;\t"
TIME = re.compile(
    r"(?:(?:(?P<hours>\d{1,4}):(?=[0-5]?\d:))?(?P<minutes>\d{1,4}):(?=[0-5]\d(?!\d)))?"
    r"(?P<seconds>(?:\d{1,9}(?:[.,]\d*)?|\.\d+)(?:[eE][+-]?\d\d?)?)"
)


class NoHeaderError(UserError):
    """No line names all of the required columns."""


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: dict[str, str]
    """Every required and optional column, stripped, and "" where absent."""


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    standard_name: Callable[[str], str] = str.casefold,
) -> list[TableRow]:
    """The rows under the first line that names all `required` columns. Other columns are ignored.

    `standard_name` turns a heading, as a user may spell it, into a column's name in lower case.
    """
    text = _read_text(path)
    delimiter, header_line, header = _find_header(path, text, required, standard_name)
    wanted = [*required, *optional]
    for name in wanted:
        if header.count(name.casefold()) > 1:
            raise UserError(f"{path}, line {header_line}: two columns are named '{name}'. Rename one.")
    rows = []
    for line, cells in _records(path, text, delimiter, after=header_line):
        if standard_name(cells[0]) == header[0] and list(map(standard_name, cells)) == header:
            continue  # tables were joined end to end
        if any(cells[len(header) :]):
            raise UserError(
                f"{path}, line {line}: there are {len(cells)} cells, but the header has {len(header)}. "
                f"Put double quotes around a cell that holds {delimiter!r}."
            )
        by_name = dict(zip(header, cells, strict=False))
        rows.append(TableRow(line, {name: by_name.get(name.casefold(), "") for name in wanted}))
    return rows


def parse_seconds(text: str) -> float:
    """A time written as seconds, m:ss or h:mm:ss. The `ValueError` says what is wrong with any other."""
    match = TIME.fullmatch(text)
    if not match:
        raise ValueError(
            f"'{text}' is not a time. Write seconds (75.5), m:ss (1:15.5) or h:mm:ss (0:01:15.5)."
        )
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        whole, fraction = text.replace(",", ""), text.replace(",", ".")
        raise ValueError(f"'{text}' may mean {whole} or {fraction} seconds. Write one of those.")
    hours, minutes, seconds = match.groups("0")
    return int(hours) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))


def span_of(row: TableRow) -> tuple[float, float]:
    """From its `start` and `end` cells. An empty one is that of the video."""
    start = round(parse_seconds(row.cells["start"] or "0"), 3)
    end = round(parse_seconds(row.cells["end"]), 3) if row.cells["end"] else math.inf
    if end <= start:
        raise ValueError(f"the end ({end:g} s) must come after the start ({start:g} s).")
    return start, end


def _read_text(path: Path) -> str:
    advice = "Save it as CSV in UTF-8 (in Excel, 'CSV UTF-8')."
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not UTF-8 text. {advice}") from error
    except OSError as error:
        raise UserError(f"Cannot read the table {path}: {error.strerror}.") from error


def _find_header(
    path: Path, text: str, required: Sequence[str], standard_name: Callable[[str], str]
) -> tuple[str, int, list[str]]:
    """The delimiter, line and column names of the header."""
    nearest: tuple[int, list[str]] = (0, list(required))
    for line, content in enumerate(io.StringIO(text), start=1):
        for delimiter in DELIMITERS:
            try:
                header = [standard_name(cell.strip()) for cell in next(_reader(content, delimiter), [])]
            except csv.Error:  # not the header, or not its delimiter
                continue
            missing = [name for name in required if name.casefold() not in header]
            if not missing:
                return delimiter, line, header
            if len(missing) < len(nearest[1]):
                nearest = line, missing
    line, missing = nearest
    problem = f", line {line}: the header has no '{missing[0]}' column" if line else " has no header"
    raise NoHeaderError(
        f"{path}{problem}. It needs a line that names {', '.join(required)}, "
        "with commas, semicolons or tabs between them."
    )


def _reader(text: str, delimiter: str) -> "Reader":
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _records(path: Path, text: str, delimiter: str, after: int) -> Iterator[tuple[int, list[str]]]:
    """The line and stripped cells of each row that is not empty, below line `after`."""
    # An unclosed quote would swallow the rest of the file. It then swallows this last line too.
    reader = _reader("".join(io.StringIO(text).readlines()[after:]) + "\n\0", delimiter)
    line = after + 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\n\0"):
                raise csv.Error("a double quote opens here and never closes")
            if any(stripped := [cell.strip() for cell in cells]):
                yield line, stripped
            line = after + reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {line}: {error}. Check the quotes on that line.") from error
