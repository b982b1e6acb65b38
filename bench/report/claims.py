"""The numbers that a paper published, from tasks/<task>/claims.yaml."""

from collections.abc import Iterable
from typing import Literal

import yaml
from pydantic import Field

from bench.locations import shipped
from bench.settings import Settings


class Paper(Settings):
    title: str
    doi: str
    data: str
    """What it was measured on, as a phrase."""
    table: str
    caveat: str
    inferred_data: str | None = None
    """The data set of ours that we take to be the paper's own."""


class Claim(Settings):
    """One published row. All scores are fractions, and one that the paper does not give is left out."""

    name: str
    models: tuple[str, ...]
    """Our models that implement it."""
    experiment: str
    """The config that runs it as the paper did."""
    train_accuracy: float | None = None
    val_accuracy: float | None = None
    test_accuracy: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    judged_by: Literal["accuracy", "f1"] = "accuracy"
    """F1, where the published accuracy cannot be plain accuracy."""
    weighted: tuple[float, float, float] | None = None
    """Precision, recall and F1 weighted by support, where the paper gives those too."""
    per_class: dict[str, tuple[float, float, float, int]] = Field(default_factory=dict)
    """Precision, recall, F1 and support."""
    by_person: tuple[float, ...] = ()
    seconds: dict[str, float] = Field(default_factory=dict)
    """By phase."""

    def scores_under(self, headings: Iterable[str]) -> list[float | None]:
        by_heading = {"Precision": self.precision, "Recall": self.recall, "F1": self.f1}
        return [by_heading.get(heading) for heading in headings]


class Claims(Settings):
    paper: Paper
    rows: tuple[Claim, ...]
    more_data: tuple[float, ...] = ()
    """Accuracy with once, twice, three times the training data, and so on."""


def all_claims() -> dict[str, Claims]:
    paths = sorted(shipped("tasks").glob("*/claims.yaml"))
    return {path.parent.name: Claims.model_validate(yaml.safe_load(path.read_bytes())) for path in paths}
