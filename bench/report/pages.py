"""Write the report: a static site that works offline, Markdown, and each table as CSV and LaTeX."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from bench.console import counted
from bench.digest import value_digest
from bench.report.cells import Table, data_text, recipe_text
from bench.report.run_pages import figures_of, run_page
from bench.report.sections import Report, Section
from bench.report.site import SIGNATURE, Site
from bench.report.text_formats import as_csv, as_latex, markdown_code, markdown_text

ASSETS = Path(__file__).with_name("assets")
TONES = {
    **dict.fromkeys(("holds", "reproduced", "exceeded"), "good"),
    **dict.fromkeys(("reversed", "does not hold", "fell short"), "bad"),
    **dict.fromkeys(("not run", "not comparable"), "none"),
}
"""Any other verdict is undecided."""


def write_pages(report: Report, out: Path, public: bool) -> None:
    templates = _templates()
    runs = [(entry, run) for section in report.sections for entry in section.entries for run in entry.runs]
    tables = {
        f"tables/{table_name(section, table)}": table
        for section in report.sections
        for table in section.tables
        if table.rows
    }
    copies = {f"assets/{path.name}": path for path in ASSETS.iterdir()}
    copies |= {
        f"runs/{file_name(run.record.id)}-{path.name}": path
        for _, run in runs
        for path in figures_of(run, public)
    }
    site = Site(
        out,
        [
            *("index.html", "README.md", *["speed.html"] * bool(report.speed), *copies),
            *(f"tasks/{file_name(section.task)}.html" for section in report.sections),
            *(f"runs/{file_name(run.record.id)}.html" for _, run in runs),
            *(f"{name}.{suffix}" for name in tables for suffix in ("csv", "tex")),
        ],
    )

    def render(name: str, template: str, **contents: object) -> None:
        page = templates.get_template(f"{template}.jinja")
        site.write(name, page.render(report=report, root="../" * name.count("/"), **contents))

    for name in ("index.html", "README.md"):
        render(name, name, runs=len(runs), real=sum(not run.record.data.synthetic for _, run in runs))
    if report.speed:
        render("speed.html", "speed.html", is_speed=True)
    for section in report.sections:
        render(f"tasks/{file_name(section.task)}.html", "task.html", section=section)
    for entry, run in runs:
        page = run_page(run, public)
        render(f"runs/{file_name(run.record.id)}.html", "run.html", entry=entry, record=run.record, page=page)
    for name, table in tables.items():
        site.write(f"{name}.csv", as_csv(table))
        site.write(f"{name}.tex", as_latex(table))
    for name, source in copies.items():
        site.copy(name, source)


def file_name(text: str) -> str:
    """Safe in a path and an address, and different for different texts."""
    plain = re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-")[:60]
    return plain if plain == text else f"{plain}-{value_digest(text)[:6]}"


def table_name(section: Section, table: Table) -> str:
    """Two data sets may give tables of one title, so the place in the section tells them apart."""
    number = next(number for number, other in enumerate(section.tables, 1) if other is table)
    words = "-".join(re.findall("[a-z0-9]+", table.title.lower())[:4])
    return f"{file_name(section.task)}-{number}-{words[:40]}"


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("bench.report"),
        autoescape=select_autoescape(["html.jinja"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(
        markdown_text=markdown_text,
        markdown_code=markdown_code,
        file_name=file_name,
        recipe=recipe_text,
        data=data_text,
        counted=counted,
        tone=lambda verdict: TONES.get(verdict, "undecided"),
    )
    templates.globals.update(signature=SIGNATURE, table_name=table_name)
    return templates
