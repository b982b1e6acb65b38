"""The typed config of one run."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from bench.data.protocols import SplitSettings
from bench.methods.settings import Device, OptimizerSettings, Precision, Sizes
from bench.settings import Component, Kind, NamedComponent, Settings

Budget = Literal["smoke", "quick", "paper"]


class TaskConfig(Settings):
    name: str
    description: str
    kind: Kind
    stand_in: str | None
    """The synthetic data that `data=auto` takes when the real set cannot be had."""


class DataConfig(NamedComponent):
    description: str = ""
    credit: str = ""
    fits: tuple[Kind, ...]


class ModelConfig(NamedComponent):
    description: str = ""
    fits: tuple[Kind, ...]
    uses: tuple[Literal["augmentation", "optimizer", "budget"], ...] = ()
    """The groups that apply. The others are no part of a run's identity."""
    adam_lr: float | None = None
    """Read by the Adam family's configs."""
    budgets: dict[Budget, Sizes] = Field(default_factory=dict)

    @property
    def method(self) -> Component:
        return Component.model_validate({"_target_": self.target, **self.arguments})


class Config(Settings):
    task: TaskConfig
    data: DataConfig
    model: ModelConfig
    augmentation: NamedComponent
    optimizer: OptimizerSettings
    protocol: NamedComponent
    split: SplitSettings
    search: Literal["none"]
    logger: Literal["csv"]
    budget: Budget
    seed: int = Field(ge=0, le=2**32 - 1)
    device: Device
    precision: Precision
    output_dir: str = Field(min_length=1)
    force: bool

    @model_validator(mode="after")
    def _sizes_suit_the_model(self) -> Self:
        if "budget" in self.model.uses:
            key, smallest = f"model.budgets.{self.budget}", self.model.smallest_image()
            if self.budget not in self.model.budgets:
                raise ValueError(f"{key} is missing.")
            if self.model.budgets[self.budget].image_size < smallest:
                raise ValueError(f"{key}.image_size is too small. The nearest valid value is {smallest}.")
        return self

    @property
    def misfit(self) -> Literal["model", "data"] | None:
        """The group whose choice makes no sense for the task."""
        if self.task.kind not in self.model.fits:
            return "model"
        return "data" if self.task.kind not in self.data.fits else None

    def effective(self) -> dict[str, Any]:
        """All that can change a result, and nothing else. Data counts by its content, elsewhere."""
        used = {
            "augmentation": self.augmentation.model_dump(mode="json"),
            "optimizer": self.optimizer.model_dump(mode="json"),
            "budget": self.budget,
        }
        sizes = self.model.budgets.get(self.budget) if "budget" in self.model.uses else None
        return {
            "task": {"name": self.task.name, "kind": self.task.kind},
            "data": {"name": self.data.name, "_target_": self.data.target},
            "model": {"name": self.model.name, "method": self.model.method.model_dump(mode="json")},
            "sizes": sizes and sizes.model_dump(),
            **{group: value if group in self.model.uses else None for group, value in used.items()},
            **self.model_dump(
                mode="json", include={"protocol", "split", "search", "seed", "device", "precision"}
            ),
        }
