"""`audit`: what is in a folder or a table of your own, before anything is trained on it."""

from argparse import ArgumentParser
from pathlib import Path
from typing import get_args

from bench.console import console
from bench.data.own.audit import Audit, kind_at
from bench.data.own.listing import NOUNS
from bench.digest import value_digest
from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.ingest.names import safe_name
from bench.settings import Kind


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench audit",
        description="Count the classes; find unreadable files, copies, conflicting labels and leaks across a "
        "given split; and draw a contact sheet. It changes none of your files.",
    )
    parser.add_argument("path", type=Path, metavar="PATH", help="a folder, or a table as for data=csv")
    parser.add_argument("overrides", nargs="*", metavar="data.key=value", help="such as data.group_pattern=…")
    parser.add_argument("--kind", choices=get_args(Kind), help="of the samples; default: that of most files")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: outputs/audit-<name>-<id>")
    options = parser.parse_intermixed_args(arguments)
    path: Path = options.path
    if not path.exists():
        raise UserError(f"There is no file or folder {path}.")

    composer, kind = Composer(), options.kind or kind_at(path)
    given = [f"data={'folder' if path.is_dir() else 'csv'}", f"data.path={path}", *options.overrides]
    files = composer.config(composer.expand(given, multirun=False)[0]).data.build()
    listing = files.listing(kind)
    if not listing.items:
        raise UserError(f"{path} holds no {NOUNS[kind]}.")
    audit = Audit(files, files.inspection(listing, kind))
    audit.print()
    name = f"audit-{safe_name(path.resolve().stem[:30])}-{value_digest(str(path.resolve()))[:6]}"
    console.print(f"Wrote {', '.join(map(str, audit.write(options.out or Path('outputs', name))))}")
    return 0
