"""What can be run, read from the config folders."""

from pathlib import PurePosixPath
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

    def read(path: PurePosixPath) -> dict[str, Any]:
        found = repository.load_config(str(path.relative_to("/")))
        if found is None:
            raise UserError(
                f"A {group} config lists '{path.name}' in its defaults, but there is no such file."
            )
        own: Any = OmegaConf.to_container(found.config)
        if found.header["package"] == "_global_":
            own = own.get(group, {})
        parents = [
            path.parent / item.path
            for item in found.defaults_list or ()
            if isinstance(item, ConfigDefault)
            and item.path
            and item.package in (None, "")
            and not item.is_self()
        ]
        layers = [*map(read, parents), own]
        return {key: value for layer in layers for key, value in layer.items()}

    return {
        option: read(PurePosixPath("/", group, option))
        for option in composer.options(group)
        if option != "auto"
    }


def that_fit(options: dict[str, Any], task: str, kind: Kind) -> list[str]:
    return [option for option, entry in options.items() if suits(entry, task, kind)]
