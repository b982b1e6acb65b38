"""A fitted method as a folder: what to build, and what it learnt."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from bench.errors import UserError
from bench.methods.base import Method
from bench.methods.settings import Device, Setup
from bench.settings import SCHEMAS, Component, Settings, targets_in

BLUEPRINT_FILE = "method.json"


class Blueprint(Settings):
    format: Literal[1] = 1
    method: Component
    setup: Setup

    def build(self, device: Device) -> Method:
        method: Method = self.method.build(self.setup, device)
        return method


def save_method(method: Method, blueprint: Blueprint, folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / BLUEPRINT_FILE).write_text(blueprint.model_dump_json(indent=2), encoding="utf-8")
    method.save(folder)


def read_blueprint(folder: Path) -> Blueprint:
    path = folder / BLUEPRINT_FILE
    try:
        return Blueprint.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise UserError(f"{path} is not a fitted model that this version can open: {error}") from error


def load_method(folder: Path | str, *, device: Device = "auto", trust_code: bool = False) -> Method:
    """Open one of a run's `models/<n>` folders. Only `trust_code` lets it import code from outside bench."""
    blueprint = read_blueprint(Path(folder))
    foreign = sorted(set(targets_in(blueprint.model_dump(mode="json"))) - SCHEMAS.keys())
    if foreign and not trust_code:
        raise UserError(
            f"{folder} would run code from outside bench: {', '.join(foreign)}. "
            "If you trust it, pass --trust-code, or trust_code=True from Python."
        )
    try:
        method = blueprint.build(device)
    except ImportError as error:
        raise UserError(f"{folder} needs {blueprint.method.target}. Put its file on PYTHONPATH.") from error
    method.trust_code = trust_code
    method.load(Path(folder))
    return method
