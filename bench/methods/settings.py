"""What a method is built from. Nothing here imports torch."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bench.errors import UserError
from bench.settings import Component, Kind, NamedComponent, Settings
from bench.vision.settings import KeypointSettings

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

    image_height: int | None = Field(default=None, ge=8, le=2048)
    """Of a segmenter's pictures, where they are not square."""
    frames: int | None = Field(default=None, ge=1, le=10_000)
    """Of a clip or recording, at most. They are spread over all of it."""
    frame_step: int = Field(default=1, ge=1, le=1000)
    """Before that limit, only one in this many frames is kept."""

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
    keep: Literal["best", "last"] = "best"
    """The weights with the lowest validation loss, or those at the schedule's end."""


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


class SegmenterSettings(Settings):
    network: Component

    def smallest_image(self) -> int:
        return self.network.smallest_image()


class ClipSettings(NetworkSettings):
    shown: Literal["keypoints", "masks", "frames"]
    """Keypoint maps with the hand's place and pose; or, for ablations, whole masks or frames alone."""
    keypoints: KeypointSettings
    loss: Literal["cross_entropy", "mse"]
    l2: float = Field(ge=0)
    """The weight of the penalty that goes with `mse`."""
    time_jitter: float = Field(ge=0, le=0.4)
    """The share that augmentation may cut from each end of a clip."""


class SequenceSettings(Settings):
    features: Component
    reduction: Component | None
    matcher: Component

    def smallest_image(self) -> int:
        return self.features.smallest_image()


class EmbeddedSettings(Settings):
    name: str = Field(pattern=r"^[\w.-]+$")
    pretrained: bool
    layer: str
    """`fc1`, `fc2`, or the name of any module of the network."""

    def smallest_image(self) -> int:
        return 32


class JointFeatureSettings(Settings):
    measures: tuple[
        Literal["joints", "palm", "fingertips", "distances", "attitude", "velocity", "pace"], ...
    ] = Field(min_length=1)


class FlowSettings(Settings):
    frames: int = Field(ge=2, le=1000)
    """Of a clip, at most. They are spread over all of it."""
    side: int = Field(ge=32, le=2048)
    """The longer one of a frame, in pixels."""


class Member(Settings):
    method: Component
    weight: float = Field(gt=0)


class BlendSettings(Settings):
    members: dict[Annotated[str, Field(pattern=r"^\w+$")], Member] = Field(min_length=2)
    reweigh: bool
    """Whether validation data, where there is any, sets the weights."""

    def smallest_image(self) -> int:
        return max(member.method.smallest_image() for member in self.members.values())


class PixelSettings(Settings):
    grey: bool
    standardise: bool
    """Each picture by its own mean and deviation."""
    corners: int | None = Field(ge=1)
    """Keep only the two top corners, of this side."""


class PretrainedSettings(Settings):
    network: Component


class ExternalSettings(Settings):
    predictions: str
    split: str | None
    """The split.csv that they were made with, to be checked against this run's."""


class FittedSettings(Settings):
    run: str
    trust_code: bool


class FeatureSettings(Settings):
    features: Component
    classifier: Component

    def smallest_image(self) -> int:
        return self.features.smallest_image()
