"""What a method is built from. Nothing here imports torch."""

from typing import Literal, Self

from pydantic import Field, model_validator

from bench.errors import UserError
from bench.settings import Component, Kind, NamedComponent, Settings

Device = Literal["auto", "cuda", "mps", "cpu"]
Precision = Literal["auto", "bf16", "fp32"]


class Sizes(Settings):
    """What one budget means for one model. Training ends at the first limit that it meets."""

    image_size: int = Field(ge=8, le=2048)
    batch_size: int = Field(ge=1, le=65536)
    images_seen: int | None = Field(ge=1)
    epochs: int | None = Field(ge=1)
    validate_every: int | None = Field(default=None, ge=1)
    """Images, where that comes sooner than the end of an epoch."""
    frozen_views: int | None = Field(default=None, ge=1, le=1000)
    """Augmented views of each image that frozen layers are run on, once. `None` runs them at every step."""

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.images_seen is None and self.epochs is None:
            raise ValueError("Set images_seen or epochs.")
        return self


class PlateauSettings(Settings):
    """Lower the rate when the validation loss stops falling. The names are PyTorch's."""

    factor: float = Field(ge=0.001, le=0.999)
    patience: int = Field(ge=0)
    cooldown: int = Field(ge=0)
    min_lr: float = Field(ge=0)


class OptimizerSettings(Settings):
    name: str
    lr: float = Field(ge=1e-9, le=10)
    weight_decay: float = Field(ge=0, le=10)
    momentum: float = Field(ge=0, le=0.9999)
    schedule: Literal["cosine", "constant"]
    warmup: float = Field(ge=0, le=0.9)
    """A fraction of all steps."""
    decay: float = Field(default=0, ge=0, le=1)
    """Keras's: the rate is divided by 1 + decay × steps."""
    plateau: PlateauSettings | None = None


class Setup(Settings):
    """What a run tells every method. A group that the method does not use is `None`."""

    kind: Kind
    classes: tuple[str, ...]
    seed: int
    sizes: Sizes | None
    augmentation: NamedComponent | None
    optimizer: OptimizerSettings | None
    precision: Precision
    preprocess: NamedComponent | None = None

    def required_sizes(self) -> Sizes:
        if self.sizes is None:
            raise UserError("This method needs a picture size. Add budget to model.uses.")
        return self.sizes


class NetworkSettings(Settings):
    network: Component
    label_smoothing: float = Field(ge=0, le=0.9)

    def smallest_image(self) -> int:
        return self.network.smallest_image()


class PixelSettings(Settings):
    grey: bool
    standardise: bool
    """Each picture by its own mean and deviation."""
    corners: int | None = Field(ge=1)
    """Keep only the two top corners, of this side."""


class PretrainedSettings(Settings):
    network: Component


class FeatureSettings(Settings):
    features: Component
    classifier: Component

    def smallest_image(self) -> int:
        return self.features.smallest_image()
