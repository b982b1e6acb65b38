"""Write the report as one HTML page that works offline, and as Markdown."""

import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from bench.errors import UserError
from bench.report.tables import Section

PAGES = ("index.html", "README.md")
SIGNATURE = "<!-- Written by `python -m bench report`. -->"


def write_pages(sections: Sequence[Section], out: Path) -> None:
    for path in (out / name for name in PAGES):
        if path.exists() and SIGNATURE.encode() not in path.read_bytes():
            raise UserError(
                f"{path} is not an earlier report, and would be overwritten. Choose another --out."
            )
    templates = Environment(
        loader=PackageLoader("bench.report"),
        autoescape=select_autoescape(["html.jinja"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(markdown_text=markdown_text, markdown_code=markdown_code)
    out.mkdir(parents=True, exist_ok=True)
    for name in PAGES:
        page = templates.get_template(f"{name}.jinja").render(sections=sections, signature=SIGNATURE)
        (out / name).write_text(page, encoding="utf-8", newline="\n")


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split()))


def markdown_code(text: str) -> str:
    """A code span that is safe in a table cell."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return fence + padding + " ".join(text.split()).replace("|", "\\|") + padding + fence
