"""What a method is built from. Nothing here imports torch."""

from typing import Literal, Self

from pydantic import Field, model_validator

from bench.settings import Component, Kind, NamedComponent, Settings

Device = Literal["auto", "cuda", "mps", "cpu"]
Precision = Literal["auto", "bf16", "fp32"]


class Sizes(Settings):
    """What one budget means for one model. Training ends at the first limit that it meets."""

    image_size: int = Field(ge=8, le=2048)
    batch_size: int = Field(ge=1, le=65536)
    images_seen: int | None = Field(ge=1)
    epochs: int | None = Field(ge=1)

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.images_seen is None and self.epochs is None:
            raise ValueError("Set images_seen or epochs.")
        return self


class OptimizerSettings(Settings):
    name: str
    lr: float = Field(ge=1e-9, le=10)
    weight_decay: float = Field(ge=0, le=10)
    momentum: float = Field(ge=0, le=0.9999)
    schedule: Literal["cosine", "constant"]
    warmup: float = Field(ge=0, le=0.9)
    """A fraction of all steps."""


class Setup(Settings):
    """What a run tells every method. A group that the method does not use is `None`."""

    kind: Kind
    classes: tuple[str, ...]
    seed: int
    sizes: Sizes | None
    augmentation: NamedComponent | None
    optimizer: OptimizerSettings | None
    precision: Precision


class NetworkSettings(Settings):
    network: Component
    label_smoothing: float = Field(ge=0, le=0.9)

    def smallest_image(self) -> int:
        return self.network.smallest_image()
