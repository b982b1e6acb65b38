"""A user's text in Markdown and LaTeX, where it must stay text, and tables as CSV and LaTeX."""

import re

from bench.csv_files import csv_text
from bench.report.cells import Table

LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "–": "--",
        "−": "$-$",
        "×": r"$\times$",
    }
)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split()))


def markdown_code(text: str) -> str:
    """A code span that is safe in a table cell."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return fence + padding + " ".join(text.split()).replace("|", "\\|") + padding + fence


def latex_text(text: str) -> str:
    return " ".join(text.split()).translate(LATEX)


def as_csv(table: Table) -> str:
    """With a byte order mark, without which Excel misreads UTF-8."""
    rows = ([*(cell.replace("−", "-") for cell in row.cells), row.command] for row in table.rows)
    return "\ufeff" + csv_text([*table.headings, "Command"], rows)


def as_latex(table: Table) -> str:
    head, *body = (
        " & ".join(map(latex_text, cells)) + r" \\"
        for cells in (table.headings, *(row.cells for row in table.rows))
    )
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(' '.join([f'{table.title}.', *table.notes]))}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.headings) - 1)}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
