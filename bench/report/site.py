"""A report's folder. It replaces and removes only what an earlier report wrote there."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from bench.errors import UserError

LIST_FILE = ".report-files"
SIGNATURE = "<!-- Written by `python -m bench report`. -->"


class Site:
    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        """`names` are all the files to come. Nothing is written if one of them is a user's own."""
        self.folder, planned = folder, set(names)
        listing = folder / LIST_FILE
        earlier = set(listing.read_text(encoding="utf-8").splitlines()) if listing.is_file() else set()
        for path in (folder / name for name in sorted(planned) if name not in earlier or "/" not in name):
            if path.exists() and SIGNATURE.encode() not in path.read_bytes():
                raise UserError(
                    f"{path} is not an earlier report, and would be overwritten. Choose another --out."
                )
        for path in (folder / name for name in earlier - planned):
            if path.resolve().is_relative_to(folder.resolve()):
                path.unlink(missing_ok=True)
        for parent in {(folder / name).parent for name in planned}:
            parent.mkdir(parents=True, exist_ok=True)
        listing.write_text("".join(f"{name}\n" for name in sorted(planned)), encoding="utf-8", newline="\n")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8", newline="\n")

    def copy(self, name: str, source: Path) -> None:
        shutil.copyfile(source, self.folder / name)
