"""`list`: what can be run."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rich.table import Table

from bench.console import console
from bench.experiment.catalogue import entries, that_fit
from bench.experiment.compose import Composer
from bench.locations import data_home

OTHER_GROUPS = (
    "preprocess",
    "augmentation",
    "optimizer",
    "protocol",
    "budget",
    "search",
    "logger",
    "experiment",
)


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench list", description="Show tasks, models, data sets and other options."
    )
    parser.add_argument("-cd", "--config-dir", type=Path, metavar="DIR", help="a folder of your own configs")
    composer = Composer(parser.parse_args(arguments).config_dir)
    tasks, models, datasets = (entries(composer, group) for group in ("task", "model", "data"))

    def about(task: dict[str, Any]) -> str:
        fitting_models, fitting_data = (
            ", ".join(that_fit(group, task["name"], task["kind"])) for group in (models, datasets)
        )
        return f"{task['description']}\nmodels: {fitting_models}\ndata: {fitting_data}"

    _section("Tasks", {name: about(task) for name, task in tasks.items()})
    _section("Models", {name: model.get("description", "") for name, model in models.items()})
    _section(
        f"Data sets (in {data_home()})",
        {
            name: " ".join(
                [data.get("description", ""), data.get("credit", ""), _presence(data.get("download"))]
            )
            for name, data in datasets.items()
        },
    )
    options = {group: composer.options(group) for group in OTHER_GROUPS}
    _section("Other groups", {group: ", ".join(names) for group, names in options.items() if names})
    return 0


def _presence(download: dict[str, str] | None) -> str:
    if download is None:
        return ""
    return "On disk." if (data_home() / download["folder"]).is_dir() else "Downloaded on first use."


def _section(title: str, rows: dict[str, str]) -> None:
    console.print(title, style="bold")
    table = Table(box=None, show_header=False)
    table.add_column(style="cyan", no_wrap=True, min_width=14)
    for name, text in rows.items():
        table.add_row(name, text)
    console.print(table)
    console.print()
