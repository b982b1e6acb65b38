"""A user's own photos: a folder a class, perhaps inside train, val and test folders."""

from pathlib import Path, PurePosixPath

from pydantic import Field

from bench.data.dataset import Dataset, Part, Sample
from bench.data.duplicates import first_copies
from bench.data.files import content_digest, names_below
from bench.data.images import IMAGE_SUFFIXES, ImageFiles
from bench.data.tables import read_table
from bench.errors import UserError
from bench.ingest.names import MANIFEST_FILE
from bench.settings import Kind, Settings

PART_FOLDERS: dict[str, Part] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}


class Folder(Settings):
    path: str = Field(min_length=1)

    def load(self, kind: Kind) -> Dataset:
        root = Path(self.path)
        if not root.is_dir():
            raise UserError(f"data.path={root} is not a folder.")
        names = tuple(
            name for name in names_below(root) if "/" in name and name.lower().endswith(IMAGE_SUFFIXES)
        )
        places = [_class_and_part(root, name) for name in names]
        if len(classes := {label for label, _ in places}) < 2:
            raise UserError(
                f"{root} needs a folder of images for each of at least two classes, "
                f"and has: {', '.join(classes) or 'none'}."
            )
        source = ImageFiles(root, names, content_digest(root, names))
        samples = (
            Sample(name, label, group, part)
            for name, (label, part), group in zip(names, places, _groups(source), strict=True)
        )
        return Dataset(tuple(samples), source)


def _class_and_part(root: Path, name: str) -> tuple[str, Part | None]:
    top, *below = PurePosixPath(name).parent.parts
    if top.lower() not in PART_FOLDERS:
        return top, None
    if not below:
        raise UserError(f"{root / name} has no class. Put it in {root / top / '<class>'}.")
    return below[0], PART_FOLDERS[top.lower()]


def _groups(source: ImageFiles) -> list[str]:
    """From the manifest, also for a picture that was moved to another class; or else by likeness."""
    manifest = source.root / MANIFEST_FILE
    if not manifest.is_file():
        return [source.names[first] for first in first_copies(source)]
    by_path = {row.cells["path"]: row.cells["group"] for row in read_table(manifest, ["path", "group"])}
    by_file: dict[str, set[str]] = {}
    for path, group in by_path.items():
        by_file.setdefault(PurePosixPath(path).name, set()).add(group)
    groups: list[str] = []
    for name in source.names:
        found = {by_path[name]} if name in by_path else by_file.get(PurePosixPath(name).name, set())
        if len(found) != 1 or "" in found:
            raise UserError(f"{manifest} gives no group for {name}. Add a row for it, or remove the file.")
        groups.extend(found)
    return groups
