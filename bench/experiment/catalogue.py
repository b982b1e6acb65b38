"""What can be run, read from the config folders."""

from typing import Any

from hydra._internal.config_repository import CachingConfigRepository
from hydra.core.default_element import ConfigDefault
from omegaconf import OmegaConf

from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.experiment.config import suits
from bench.settings import Kind


def entries(composer: Composer, group: str) -> dict[str, Any]:
    """Each option of a group, with its unchecked config. Composing each in full would take seconds."""
    repository = CachingConfigRepository(composer.loader.repository)

    def read(option: str) -> dict[str, Any]:
        found = repository.load_config(f"{group}/{option}")
        if found is None:
            raise UserError(f"A {group} config lists '{option}' in its defaults, but there is no such file.")
        own: Any = OmegaConf.to_container(found.config)
        if found.header["package"] == "_global_":
            own = own.get(group, {})
        parents = [item.path for item in found.defaults_list or () if isinstance(item, ConfigDefault)]
        layers = [
            *(read(parent.removeprefix(f"/{group}/")) for parent in parents if parent and parent != "_self_"),
            own,
        ]
        return {key: value for layer in layers for key, value in layer.items()}

    return {option: read(option) for option in composer.options(group) if option != "auto"}


def that_fit(options: dict[str, Any], task: str, kind: Kind) -> list[str]:
    return [option for option, entry in options.items() if suits(entry, task, kind)]
