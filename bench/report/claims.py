"""The numbers that a paper published, from tasks/<task>/claims.yaml."""

import yaml

from bench.locations import shipped
from bench.settings import Settings


class Paper(Settings):
    title: str
    doi: str
    data: str
    """What it was measured on, as a phrase."""
    table: str
    caveat: str


class Claim(Settings):
    """One published row. All values are fractions."""

    name: str
    models: tuple[str, ...]
    """Our models that implement it."""
    run: str
    """The overrides that run it."""
    train_accuracy: float
    val_accuracy: float
    test_accuracy: float | None = None
    precision: float
    recall: float
    f1: float


class Claims(Settings):
    paper: Paper
    rows: tuple[Claim, ...]


def all_claims() -> dict[str, Claims]:
    paths = sorted(shipped("tasks").glob("*/claims.yaml"))
    return {path.parent.name: Claims.model_validate(yaml.safe_load(path.read_bytes())) for path in paths}
