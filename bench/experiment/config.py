"""The typed config of one run."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from bench.data.protocols import SplitSettings
from bench.locations import shipped
from bench.methods.settings import (
    Device,
    ExternalSettings,
    OptimizerSettings,
    Precision,
    SegmenterSettings,
    Sizes,
)
from bench.search.settings import Choice, Dimension, SearchSettings, set_values
from bench.settings import Component, Kind, NamedComponent, Settings

Budget = Literal["smoke", "quick", "paper"]

NO_PART_OF_A_RESULT = ("output_dir", "force", "checkpoint_every", "logger", "wandb", "hydra")


class Suited(NamedComponent):
    description: str = ""
    fits: tuple[Kind, ...]
    tasks: tuple[str, ...] | None = None
    """Of the tasks that come with bench, those that it is for. `None` is any."""


class DataConfig(Suited):
    credit: str = ""


class PreprocessConfig(NamedComponent):
    fits: tuple[Kind, ...] = Field(default=("image",), min_length=1)


class ModelConfig(Suited):
    uses: tuple[Literal["augmentation", "optimizer", "budget", "preprocess", "segmenter"], ...] = ()
    """The groups that apply. The others are no part of a run's identity."""
    reads: tuple[str, ...] = ()
    """Files whose content is part of a run's identity."""
    adam_lr: float | None = None
    """Read by the Adam family's configs."""
    keep: str | None = None
    """Read by the optimizers' configs."""
    budgets: dict[Budget, Sizes] = Field(default_factory=dict)
    space: dict[str, Dimension | None] = Field(default_factory=dict)
    """What a search tunes."""
    space_root: str | None = None
    """Read by a space that serves several models."""

    @property
    def method(self) -> Component:
        return Component.model_validate({"_target_": self.target, **self.arguments})


class TaskConfig(Settings):
    name: str
    description: str
    kind: Kind
    stand_in: str | None
    """The synthetic data that `data=auto` takes when the real set cannot be had."""
    biometric: bool = False
    """Whether the classes are people, who may be verified as well as identified."""
    shortcut: ModelConfig | None = None
    """A model that sees only what should not matter. Its score stands beside every other."""


class SegmenterChoice(Settings):
    """The run that gives masks to a model that `uses` them."""

    model: str
    overrides: tuple[str, ...]
    """For that run, such as `model.network.pretrained=false`."""
    run: str | None
    """The folder of a finished run, in place of the two above."""


class WandbSettings(Settings):
    project: str = Field(pattern=r"^[^/\\#?%:]{1,128}$")
    entity: str | None
    group: str | None
    images: bool


def suits(option: dict[str, Any], task: str, kind: Kind) -> bool:
    """Whether a model or a data set, given as its config, makes sense for a task."""
    only_for = option.get("tasks")
    is_ours = (shipped("tasks") / task).is_dir()
    return kind in option.get("fits", ()) and not (only_for and is_ours and task not in only_for)


class Config(Settings):
    task: TaskConfig
    data: DataConfig
    model: ModelConfig
    preprocess: PreprocessConfig | None
    augmentation: NamedComponent
    optimizer: OptimizerSettings
    protocol: NamedComponent
    split: SplitSettings
    search: SearchSettings | None
    segmenter: SegmenterChoice
    logger: Literal["csv", "wandb"]
    wandb: WandbSettings | None = None
    budget: Budget
    seed: int = Field(ge=0, le=2**32 - 1)
    device: Device
    devices: int = Field(ge=1, le=64)
    precision: Precision
    robustness: bool
    output_dir: str = Field(min_length=1)
    force: bool
    checkpoint_every: float = Field(ge=0)

    @model_validator(mode="after")
    def _sizes_suit_the_model(self) -> Self:
        if "budget" in self.model.uses:
            key, smallest = f"model.budgets.{self.budget}", self.model.smallest_image()
            if self.budget not in self.model.budgets:
                raise ValueError(f"{key} is missing.")
            for side in ("image_size", "image_height"):
                pixels = getattr(self.model.budgets[self.budget], side) or smallest
                if pixels < smallest:
                    raise ValueError(f"{key}.{side} is too small. The nearest valid value is {smallest}.")
                if isinstance(self.model.parsed(), SegmenterSettings) and pixels % smallest:
                    nearest = smallest * round(pixels / smallest)
                    raise ValueError(f"{key}.{side} must be a multiple of {smallest}, such as {nearest}.")
        return self

    @model_validator(mode="after")
    def _options_suit_the_task(self) -> Self:
        asked = {
            "robustness=true": self.robustness,
            "protocol.augment_to": self.splits_copies,
        }
        for option, value in asked.items():
            if value and self.task.kind != "image":
                raise ValueError(
                    f"{option} is for tasks that classify images, and {self.task.name} is not one."
                )
        if self.protocol.name == "test_only" and not self.model.reads:
            raise ValueError("protocol=test_only trains nothing. It is for model=fitted and model=external.")
        if self.robustness and isinstance(self.model.parsed(), ExternalSettings):
            raise ValueError("robustness=true needs a model, and model=external has only answers.")
        if self.preprocess and self.task.kind not in self.preprocess.fits:
            kinds = " or ".join(self.preprocess.fits)
            raise ValueError(
                f"preprocess={self.preprocess.name} is for samples of the kind {kinds}, not {self.task.kind}."
            )
        return self

    @model_validator(mode="after")
    def _the_space_suits_the_model(self) -> Self:
        if self.search and not self.space:
            raise ValueError(
                f"search={self.search.name} has nothing to tune. Give model.space, or search=none."
            )
        for name, dimension in self.space.items() if self.search else ():
            if self.splits_copies and dimension.key.startswith("augmentation."):
                raise ValueError(f"model.space.{name}: this protocol draws its copies before any search.")
            first, *others = (self.candidate({name: value}).effective() for value in dimension.extremes)
            if all(other == first for other in others):
                raise ValueError(f"model.space.{name}: {dimension.key} changes nothing that this run uses.")
        return self

    @property
    def space(self) -> dict[str, Dimension]:
        return {name: dimension for name, dimension in self.model.space.items() if dimension}

    def candidate(self, values: Mapping[str, Choice]) -> "Config":
        """This config, with no search, at one point of its space."""
        tree = self.model_dump(mode="json") | {"search": None}
        set_values(tree, {self.space[name].key: value for name, value in values.items()})
        return Config.model_validate(tree)

    @property
    def shortcut(self) -> "Config | None":
        """The task's shortcut, on this run's data and split."""
        model = self.task.shortcut
        if model is None or self.protocol.name == "test_only" or self.task.kind not in model.fits:
            return None
        task = self.task.model_copy(update={"shortcut": None})
        return self.model_copy(update={"task": task, "model": model, "preprocess": None, "search": None})

    @property
    def processes(self) -> int:
        """Only gradient descent is shared out."""
        return self.devices if "optimizer" in self.model.uses else 1

    @property
    def splits_copies(self) -> bool:
        """Whether the protocol augments, whatever the model."""
        return bool(self.protocol.arguments.get("augment_to"))

    @property
    def misfit(self) -> Literal["model", "data"] | None:
        """The group whose choice makes no sense for the task."""
        if not suits(self.model.model_dump(), self.task.name, self.task.kind):
            return "model"
        return None if suits(self.data.model_dump(), self.task.name, self.task.kind) else "data"

    def effective(self) -> dict[str, Any]:
        """All that can change a result, and nothing else. Data counts by its content, elsewhere."""
        used = {
            "augmentation": self.augmentation.model_dump(mode="json"),
            "optimizer": self.optimizer.model_dump(mode="json"),
            "budget": self.budget,
            "preprocess": self.preprocess and self.preprocess.model_dump(mode="json", exclude={"fits"}),
        }
        applying = (*self.model.uses, "augmentation") if self.splits_copies else self.model.uses
        sizes = self.model.budgets.get(self.budget) if "budget" in self.model.uses else None
        shortcut = self.shortcut and self.shortcut.model.method.model_dump(mode="json")
        people = (
            {"biometric": self.task.biometric, "shortcut": shortcut}
            if self.task.biometric or shortcut
            else {}
        )
        return {
            "task": {"name": self.task.name, "kind": self.task.kind, **people},
            "data": {"name": self.data.name, "_target_": self.data.target},
            "model": {"name": self.model.name, "method": self.model.method.model_dump(mode="json")},
            "space": self.search
            and {name: dimension.model_dump(mode="json") for name, dimension in self.space.items()},
            "sizes": sizes and sizes.model_dump(),
            **({"devices": self.processes} if self.processes > 1 else {}),
            **{group: value if group in applying else None for group, value in used.items()},
            **self.model_dump(
                mode="json",
                include={"protocol", "split", "search", "seed", "device", "precision", "robustness"},
            ),
        }
