"""What a paper published, from tasks/<task>/claims.yaml. Scores are fractions."""

from collections.abc import Iterable
from typing import Annotated, Literal

import yaml
from pydantic import BeforeValidator, Field

from bench.locations import shipped
from bench.settings import Settings

Overrides = Annotated[
    dict[str, str], BeforeValidator(lambda text: dict(word.split("=") for word in text.split()))
]
"""Written as on the command line. A run has them if its record does."""


class Paper(Settings):
    name: str
    """A short one."""
    title: str
    doi: str
    data: str
    """What it was measured on, as a phrase."""
    table: str
    """Where its rows stand."""
    caveat: str
    decimals: int = 4
    """Of its precision, recall and F1, as fractions."""
    inferred_data: str | None = None
    """The data set of ours that we take to be the paper's own."""
    radar: bool = False
    """Whether it draws its rows as a radar chart and as box plots."""


class Counted(Settings):
    """An accuracy that the paper gives with the number of samples behind it."""

    accuracy: float
    decimals: int
    samples: int


class Published(Settings):
    """One row. A score that the paper does not give is left out."""

    name: str
    table: str | None = None
    """Where that is not the paper's `table`."""
    train_accuracy: float | None = None
    val_accuracy: float | None = None
    test_accuracy: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    counted: Counted | None = None

    def scores_under(self, headings: Iterable[str]) -> list[float | None]:
        by_heading = {"Precision": self.precision, "Recall": self.recall, "F1": self.f1}
        return [by_heading.get(heading) for heading in headings]


class Claim(Published):
    """A row that we can run."""

    models: tuple[str, ...]
    """Our models that implement it."""
    experiment: str
    """The config that runs it as the paper did."""
    needs: Overrides = Field(default_factory=dict)
    """Besides the model."""
    judged_by: Literal["accuracy", "f1"] = "accuracy"
    """F1, where the published accuracy cannot be plain accuracy."""
    weighted: tuple[float, float, float] | None = None
    """Precision, recall and F1 weighted by support, where the paper gives those too."""
    per_class: dict[str, tuple[float, float, float, int]] = Field(default_factory=dict)
    """Precision, recall, F1 and support."""
    by_person: tuple[float, ...] = ()
    seconds: dict[str, float] = Field(default_factory=dict)
    """By phase."""


class Comparison(Settings):
    """A claim that one recipe does better than another."""

    says: str
    better: Overrides
    worse: Overrides
    both: Overrides = Field(default_factory=dict)
    ours: bool = False
    """Whether we added it."""
    change: str | None = None
    """Compare on photos under this change of `robustness=true`."""
    margin: float = Field(default=0, ge=0)
    """The claim is then only that `better` is not worse by this much."""
    times_cheaper: float | None = Field(default=None, gt=1)
    """Compare seconds, not scores."""
    unrun_because: str = ""
    """Shown for as long as there is no pair of runs."""


class Claims(Settings):
    paper: Paper
    rows: tuple[Claim, ...]
    quoted: tuple[Published, ...] = ()
    """Rows that we show and cannot run, such as other papers' results."""
    comparisons: tuple[Comparison, ...] = ()


def all_claims() -> dict[str, Claims]:
    paths = sorted(shipped("tasks").glob("*/claims.yaml"))
    return {path.parent.name: Claims.model_validate(yaml.safe_load(path.read_bytes())) for path in paths}
