"""The edge where Hydra turns overrides into a typed config."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra._internal.utils import create_config_search_path
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.core.utils import setup_globals
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException
from pydantic import ValidationError
from yaml import YAMLError

from bench.errors import UserError
from bench.experiment import mistakes
from bench.experiment.config import Config
from bench.locations import shipped

OWN_FILE_KEYS = ("data.path", "data.root", "segmenter.run", "model.run", "model.predictions", "model.split")
PATH_KEYS = (*OWN_FILE_KEYS, "output_dir", "hydra.sweep.dir", "data.group_pattern")
OPTIONAL_KEYS = ("data.root", "data.group_pattern", "segmenter.run", "model.split")
BEST = "model=best"
AUTOMATIC = ("data=auto", "augmentation=auto", "optimizer=auto")


class Composer:
    def __init__(self, config_dir: Path | None = None) -> None:
        setup_globals()
        OmegaConf.register_new_resolver("if_matches", _if_matches, replace=True)
        search_path = create_config_search_path(f"file://{shipped('conf')}")
        if config_dir is not None:
            if not config_dir.is_dir():
                raise UserError(f"--config-dir {config_dir} is not a folder.")
            search_path.prepend("user", f"file://{config_dir.resolve()}")
            sys.path.append(str(config_dir.resolve()))  # a model's file may lie beside its YAML
        self.config_dir = config_dir and config_dir.resolve()
        self.loader = ConfigLoaderImpl(search_path)

    def options(self, group: str) -> list[str]:
        return self.loader.get_group_options(group)

    def expand(self, arguments: Sequence[str], multirun: bool) -> list[list[str]]:
        """The overrides of each job. `auto` is dropped: it means what the task or the model chooses."""
        overrides = []
        for argument in arguments:
            try:
                [override] = OverridesParser.create(self.loader).parse_overrides([_quote_path(argument)])
            except OverrideParseException as error:
                raise UserError(mistakes.unparsable(argument)) from error
            if override.is_sweep_override() and not multirun:
                raise UserError(f"'{argument}' has several values. Add -m to run each of them.")
            overrides.append(override)
        with self._explained([]):
            batches = BasicSweeper.split_arguments(overrides, max_batch_size=None)
        return [[override for override in job if override not in AUTOMATIC] for job in batches[0]]

    def hydra_config(self, overrides: Sequence[str]) -> DictConfig:
        with self._explained(overrides):
            return self._composed(self._with_the_best_entry(overrides))

    def _composed(self, overrides: Sequence[str]) -> DictConfig:
        return self.loader.load_configuration("config", list(overrides), RunMode.RUN)

    def _with_the_best_entry(self, overrides: Sequence[str]) -> Sequence[str]:
        """Hydra could choose it by `${task}`, but would then not let it choose its augmentation."""
        if BEST not in overrides:
            return overrides
        task = self._composed(
            [word for word in overrides if word.startswith(("task=", "task.", "experiment="))]
        ).task
        entry = task.name if task.name in self.options("model/best") else task.kind
        return [f"{BEST}/{entry}" if word == BEST else word for word in overrides]

    def config(self, overrides: Sequence[str]) -> Config:
        composed = self.hydra_config(overrides)
        with self._explained(overrides):
            _pin_what_was_set(composed, overrides)
            return Config.model_validate(_plain(composed, resolve=True))

    @contextmanager
    def _explained(self, overrides: Sequence[str]) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            raise UserError(mistakes.invalid_values(error)) from error
        except MissingMandatoryValue as error:
            raise UserError(f"This choice needs a value: add {error.full_key}=…") from error
        except (HydraException, MissingConfigException, OmegaConfBaseException, YAMLError) as error:
            raise UserError(self._misspelling(overrides) or str(error).strip()) from error

    def _misspelling(self, overrides: Sequence[str]) -> str | None:
        """Hydra says that an override failed; this finds what was meant."""
        groups = {*self.loader.list_groups(""), "experiment", "hydra/launcher"} - {"hydra"}
        pairs = [override.partition("=")[::2] for override in overrides]
        for key, value in pairs:
            if key in groups and value not in self.options(key):
                return mistakes.unknown_option(key, value, self.options(key))
        choices = [f"{key}={value}" for key, value in pairs if key in groups]
        try:
            tree = _plain(self._composed(self._with_the_best_entry(choices)), resolve=False)
        except (HydraException, MissingConfigException, OmegaConfBaseException, YAMLError):
            return None
        valid = groups | set(mistakes.dotted_keys(tree))
        unknown = [key for key, _ in pairs if key not in valid and not key.startswith(("+", "~", "hydra."))]
        return mistakes.unknown_key(unknown[0], valid) if unknown else None


def _pin_what_was_set(composed: DictConfig, overrides: Sequence[str]) -> None:
    """A search leaves alone a value that the command line gives."""
    given = {override.partition("=")[0].lstrip("+") for override in overrides}
    given |= {"optimizer.lr"} if "model.adam_lr" in given else set()
    space = OmegaConf.select(composed, "model.space")
    for name in list(space) if isinstance(space, DictConfig) else ():
        if OmegaConf.select(space, f"{name}.key") in given:
            space[name] = None


def _if_matches(text: object, pattern: str, then: object, otherwise: object) -> object:
    return then if re.search(pattern, str(text)) else otherwise


def _plain(composed: DictConfig, resolve: bool) -> object:
    own = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
    return OmegaConf.to_container(own, resolve=resolve, throw_on_missing=resolve)


def _quote_path(argument: str) -> str:
    """Let a path hold spaces, brackets and any script, which Hydra's grammar would reject."""
    key, _, value = argument.partition("=")
    is_unset = value == "null" and key in OPTIONAL_KEYS
    if key.lstrip("+") not in PATH_KEYS or is_unset or value.startswith(("'", '"')):
        return argument
    literal = re.sub(r"(\\*)\$\{", r"\1\1\\${", os.path.expanduser(value))
    return f"{key}={QuotedString(literal, Quote.single).with_quotes()}"
