"""The one dialect in which our tables are written, and read back."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![\d.]+(?:e[+-]?\d+)?%?\Z))")
"""What a spreadsheet would run. Such text is written after an apostrophe, which makes it stay text."""


def csv_text(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in (header, *rows)
    )
    return text.getvalue()


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    path.write_text(csv_text(header, rows), encoding="utf-8", newline="")


def write_named_rows(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    header = list(dict.fromkeys(name for row in rows for name in row))
    write_csv(path, header, ([row.get(name, "") for name in header] for row in rows))


def compressed(path: Path) -> Path:
    return path.with_name(f"{path.name}.gz")


def read_columns(path: Path) -> dict[str, tuple[str, ...]]:
    """Of a table that we wrote, or of its compressed copy. A ragged one is a `ValueError`."""
    is_packed = not path.exists() and compressed(path).exists()
    data = gzip.decompress(compressed(path).read_bytes()) if is_packed else path.read_bytes()
    return {
        column[0]: column[1:]
        for column in zip(*csv.reader(io.StringIO(data.decode(), newline="")), strict=True)
    }


def as_typed(cells: Iterable[str]) -> list[str]:
    """Without the apostrophes that `csv_text` added."""
    return [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]
