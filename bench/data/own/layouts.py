"""List a folder: a folder a class, or images and masks; either perhaps inside train, val and test."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from bench.data.dataset import Part
from bench.data.files import names_below
from bench.data.images import is_picture
from bench.data.own.listing import HAND, PART_NAMES, Item, Listing, Problem, has_kind, kind_held, part_named
from bench.data.spelling import folded, usual_spellings
from bench.data.tables import read_table
from bench.errors import UserError
from bench.ingest.names import MANIFEST_FILE, SHEET_STEM
from bench.settings import Kind

IMAGE_WORDS = r"(?:jpeg)?images?|imgs?|photos?|pictures?|frames?|originals?"
MASK_WORDS = r"masks?|labels?|annotations?|gt|ground[ _-]?truth|seg|segmentations?(?:class)?"
ROLE_FOLDER = re.compile(rf"(?:(?P<rest>.*?)[ _-])??(?:(?P<mask>{MASK_WORDS})|{IMAGE_WORDS})")
MASK_ENDING = re.compile(rf"[ _.-](?:{MASK_WORDS})$")


def list_folder(root: Path, asked: Kind) -> Listing:
    if not root.is_dir():
        advice = " For a table, use data=csv." if root.is_file() else ""
        raise UserError(f"data.path={root} is not a folder.{advice}")
    names = names_below(root)
    kind = kind_held([name for name in names if "/" in name], asked, root)
    takes_pictures = kind in ("image", "mask")
    wanted = [name for name in names if (is_picture(root, name) if takes_pictures else has_kind(name, kind))]
    if kind != "mask" and any("/" in name for name in wanted):
        wanted = [name for name in wanted if "/" in name]
    ignored = [
        name for name in sorted({*names} - {*wanted}) if not name.startswith((MANIFEST_FILE, SHEET_STEM))
    ]
    manifests = [root / MANIFEST_FILE]
    while wrapper := _wrapper(wanted):
        root, wanted = root / wrapper, [name.partition("/")[2] for name in wanted]
        manifests.append(root / MANIFEST_FILE)
    listing = (
        _with_masks(root, wanted) if kind == "mask" else _by_class(root, wanted, kind, asked == "joints")
    )
    listing.ignored += ignored
    if manifest := next(filter(Path.is_file, reversed(manifests)), None):
        listing.items = _with_listed_groups(manifest, listing.items)
    return listing


def holds_masks(names: Sequence[str]) -> bool:
    """Whether most pictures pair up with a mask."""
    roles = set(_roles([name for name in names if has_kind(name, "mask")]).values())
    paired = sum((key, not is_mask) in roles for key, is_mask in roles)
    return 2 * paired > len(roles)


def _wrapper(names: Sequence[str]) -> str | None:
    """An unpacked archive often has one folder, which holds all the rest."""
    top = names[0].partition("/")[0] if names else ""
    if not top or top.lower() in PART_NAMES or not all(name.startswith(f"{top}/") for name in names):
        return None
    return top if all(name.count("/") > 1 for name in names) or holds_masks(names) else None


def _by_class(root: Path, names: Sequence[str], kind: Kind, by_action: bool) -> Listing:
    listing, layout = Listing(root, kind, []), "<person>/<action>/<file>" if by_action else "<class>/<file>"
    part_of = _parts({name.partition("/")[0] for name in names})
    for name in names:
        *folders, _ = name.split("/")
        part = part_of[folders[0]] if folders else None
        below = folders[1:] if part else folders
        if len(below) < 1 + by_action:
            lacking = "action" if below else "class"
            listing.problems.append(
                Problem(
                    "no label", f"{root / name} has no {lacking}. Lay the files out as {layout}.", (name,)
                )
            )
            below = ["", ""]
        listing.items.append(Item(name, below[0], part, below[1] if by_action else ""))
    places = {(item.part, item.label) for item in listing.items}
    # `train/Lotus` and `test/lotus` are one class. Side by side, `A` and `a` are two.
    if len({(part, folded(label)) for part, label in places}) == len(places):
        usual = usual_spellings(item.label for item in listing.items)
        listing.items = [
            item if usual[item.label] == item.label else replace(item, label=usual[item.label])
            for item in listing.items
        ]
    return listing


def _parts(folders: set[str]) -> dict[str, Part | None]:
    """A name such as `test tube` is a class, unless all of its neighbours look like parts too."""
    loosely = {folder: part_named(folder) for folder in folders}
    if all(loosely.values()) and len(set(loosely.values())) == len(folders):
        return loosely
    return {folder: PART_NAMES.get(folder.lower()) for folder in folders}


def _with_masks(root: Path, names: Sequence[str]) -> Listing:
    listing, masks = Listing(root, "mask", []), dict[str, list[str]]()
    roles = _roles(names)
    for name, (key, is_mask) in roles.items():
        if is_mask:
            masks.setdefault(key, []).append(name)
    if not masks:
        raise UserError(
            f"{root} has no masks. Lay it out as images/<file> and masks/<file>, with the same names."
        )
    for name, (key, is_mask) in roles.items():
        if is_mask:
            continue
        if len(own := masks.get(key, [])) != 1:
            found = f"several masks: {', '.join(own)}" if own else "no mask"
            listing.problems.append(Problem("no mask", f"{root / name} has {found}.", (name,)))
        part = next(filter(None, map(part_named, key.split("/")[:-1])), None)
        listing.items.append(Item(name, HAND, part, mask=own[0] if own else None))
    used = {item.mask for item in listing.items}
    listing.ignored += [name for own in masks.values() for name in own if name not in used]
    return listing


def _roles(names: Sequence[str]) -> dict[str, tuple[str, bool]]:
    """Where no name says so, a mask is the lossless file beside a JPEG."""
    roles = {name: _role(name) for name in names}
    if any(is_mask for _, is_mask in roles.values()):
        return roles
    photos = {key for name, (key, _) in roles.items() if name.lower().endswith((".jpg", ".jpeg"))}
    return {
        name: (key, key in photos and name.lower().endswith((".png", ".bmp")))
        for name, (key, _) in roles.items()
    }


def _role(name: str) -> tuple[str, bool]:
    """What a picture and its mask have in common, and which of the two this is."""
    path = PurePosixPath(folded(name))
    stem, is_mask = MASK_ENDING.subn("", path.stem)
    folders = []
    for folder in path.parent.parts:
        match = ROLE_FOLDER.fullmatch(folder)
        is_mask |= bool(match and match["mask"])
        folders.append(match["rest"] if match else folder)
    return "/".join([*filter(None, folders), stem]), bool(is_mask)


def _with_listed_groups(manifest: Path, items: Sequence[Item]) -> list[Item]:
    """Also for a file that was moved to another class."""
    rows = read_table(manifest, ["path", "group"])
    by_path = {folded(row.cells["path"]).replace("\\", "/"): row.cells["group"] for row in rows}
    by_file: dict[str, set[str]] = {}
    for path, group in by_path.items():
        by_file.setdefault(path.rpartition("/")[2], set()).add(group)

    def group_of(name: str) -> str:
        found = {by_path[name]} if name in by_path else by_file.get(name.rpartition("/")[2], set())
        return next(iter(found)) if len(found) == 1 else ""

    return [replace(item, group=group_of(folded(item.name))) for item in items]
