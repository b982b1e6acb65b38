"""What can be run, read from the config folders."""

from typing import Any

from bench.experiment.compose import Composer
from bench.settings import Kind


def entries(composer: Composer, group: str) -> dict[str, Any]:
    """Each option of a group, with its unchecked config."""
    options = (option for option in composer.options(group) if option != "auto")
    return {option: composer.hydra_config([f"{group}={option}"])[group] for option in options}


def that_fit(options: dict[str, Any], kind: Kind) -> list[str]:
    return [option for option, entry in options.items() if kind in entry.get("fits", ())]
