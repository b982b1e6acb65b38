"""List a table of files: a path and a label, and perhaps a group, a split, an action or a mask."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from bench.csv_files import as_typed
from bench.data.files import names_below
from bench.data.own.listing import HAND, Fault, Item, Listing, Problem, kind_held, part_named
from bench.data.spelling import folded, usual_spellings
from bench.data.tables import NoHeaderError, TableRow, read_table
from bench.errors import UserError
from bench.settings import Kind

OTHER_HEADINGS = {
    **dict.fromkeys(("file", "filename", "filepath", "image", "imagepath", "video"), "path"),
    **dict.fromkeys(("class", "classname", "target", "category", "person"), "label"),
    "maskpath": "mask",
}
GROUP_HEADINGS = ("group", "performer", "subject", "signer")


def list_table(table: Path, root: Path | None, asked: Kind) -> Listing:
    if table.is_dir():
        raise UserError(f"data.path={table} is a folder. Use data=folder, or name the table in it.")
    required = ["path", "mask"] if asked == "mask" else ["path", "label", *["action"] * (asked == "joints")]
    rows = _rows(table, required)
    finder = Finder(root or _root_of(table, rows))
    heading = next((name for name in GROUP_HEADINGS if any(row.cells[name] for row in rows)), None)
    usual = {
        column: usual_spellings(row.cells[column] for row in rows)
        for column in ("label", "action", heading)
        if column in rows[0].cells
    }
    if "label" in usual:  # in an alphabet, `A` and `a` may be two classes
        usual["label"] |= {label: label for label in usual["label"] if len(label) == 1}
    items, problems = dict[Item, None](), []
    for row in rows:
        cells = row.cells | {column: spelling[row.cells[column]] for column, spelling in usual.items()}
        part, where = part_named(cells["split"]), f"{table}, line {row.line}"
        if not cells["path"]:
            raise UserError(f"{where}: the path is empty.")
        if cells["split"] and not part:
            raise UserError(f"{where}: the split '{cells['split']}' is none of train, val and test.")
        name = finder.name_of(cells["path"])
        if empty := [column for column in required if not cells[column]]:
            fault: Fault = "no mask" if asked == "mask" else "no label"
            problems.append(Problem(fault, f"{where}: {name} has no {empty[0]}.", (name,)))
        mask = finder.name_of(cells["mask"]) if cells.get("mask") else None
        group = cells[heading] if heading else None
        items[Item(name, cells.get("label", HAND), part, cells.get("action", ""), group, mask)] = None
    kind = kind_held([item.name for item in items], asked, table)
    return Listing(finder.root, kind, sorted(items, key=lambda item: (item.name, item.label)), problems)


def has_masks(table: Path) -> bool:
    try:
        return bool(_rows(table, ["path", "mask"]))
    except NoHeaderError:
        return False


def listed_names(table: Path) -> list[str]:
    return [row.cells["path"] for row in _rows(table, ["path"])]


def _rows(table: Path, required: Sequence[str]) -> list[TableRow]:
    def plain(heading: str) -> str:
        return "".join(filter(str.isalnum, heading.casefold()))

    optional = ["split", *GROUP_HEADINGS]
    try:
        rows = read_table(table, required, optional, plain)
    except NoHeaderError:
        rows = read_table(
            table, required, optional, lambda name: OTHER_HEADINGS.get(plain(name), plain(name))
        )
    if not rows:
        raise UserError(f"{table} has no rows under its header.")
    return [
        TableRow(row.line, dict(zip(row.cells, as_typed(row.cells.values()), strict=True))) for row in rows
    ]


def _root_of(table: Path, rows: Sequence[TableRow]) -> Path:
    """The table's folder, unless the files are in one beside it, as `train.csv` lists `train/`."""
    some = [row.cells["path"].replace("\\", "/") for row in rows[:20]]
    places = [table.parent, table.with_suffix(""), table.with_name("images")]
    return max(places, key=lambda place: sum(os.path.isfile(place / name) for name in some))


class Finder:
    """Paths as they are typed on Windows and macOS, where letter case does not matter."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise UserError(f"data.root={root} is not a folder.")
        self.root, self._inside = root, f"{root.absolute().as_posix()}/"

    def name_of(self, typed: str) -> str:
        name = Path(typed.replace("\\", "/")).as_posix().removeprefix(self._inside)
        if os.path.exists(self.root / name):
            return name
        return found[0] if len(found := self._by_folded_name.get(folded(name), [])) == 1 else name

    @cached_property
    def _by_folded_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in names_below(self.root, on_error=lambda error: None):
            names.setdefault(folded(name), []).append(name)
        return names
