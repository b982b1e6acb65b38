"""What can be run, read from the config folders."""

from typing import Any

from bench.experiment.compose import Composer
from bench.settings import Kind


def entries(composer: Composer, group: str) -> dict[str, Any]:
    """Each option of a group, with its unchecked config."""
    options = (option for option in composer.options(group) if option != "auto")
    return {option: composer.hydra_config([f"{group}={option}"])[group] for option in options}


def options_that_fit(composer: Composer, group: str, kind: Kind) -> list[str]:
    return [option for option, entry in entries(composer, group).items() if kind in entry.get("fits", ())]
