"""The settings of our networks, apart from them so that checking a config imports no torch."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from bench.settings import Settings

Width = Annotated[int, Field(ge=1, le=8192)]
RateFactor = Annotated[float, Field(gt=0, le=1)]
"""On the learning rate of the pretrained layers. New layers have all of it."""
Initialisation = Literal["torch", "glorot_uniform", "he_normal", "orthogonal"]
GamTerms = Annotated[
    tuple[Annotated[int, Field(ge=1, le=5)], ...],
    BeforeValidator(lambda terms: (terms,) if isinstance(terms, int) else terms),
]


class CnnSettings(Settings):
    channels: tuple[Width, ...] = Field(min_length=1)
    hidden: Width
    """Units of the first dense layer; in GAMNet, of each branch's."""
    head: Width
    dropout: float = Field(ge=0, le=0.95)
    init: Initialisation = "torch"

    def smallest_image(self) -> int:
        """Each stage trims two pixels, then halves."""
        return (3 << len(self.channels)) - 2


class GamSettings(Settings):
    """The Greek letters are the paper's."""

    reduction: Literal["mean", "sum"]
    """What Σ does in equations 18, 19 and 22."""
    normaliser: Literal["l1", "signed_sum"]
    """The divisor of equation 21."""
    energy: Literal["sum_of_squares", "square_of_sum"]
    """Equation 22, as its text says or as it is printed."""
    noise_at_test: bool
    alpha: float
    beta: float
    gamma: float
    delta: float
    sigma: float = Field(ge=0)
    theta: float
    without: GamTerms = Field(default=(), max_length=4)
    """The terms that equation 23 leaves out."""


class GamNetSettings(CnnSettings):
    width: Width
    """N, the length of each branch's output."""
    gam: GamSettings


class Cnn1dSettings(Settings):
    stages: int = Field(ge=1, le=8)
    filters: Width
    kernel: int = Field(ge=1, le=63)
    features: Width
    dropout: float = Field(ge=0, le=0.95)

    def smallest_image(self) -> int:
        return 1 << self.stages


class HeadSettings(Settings):
    """The dance paper's head: global average pooling, dropout, a dense layer, dropout, the classes."""

    units: Width
    dropout: float = Field(ge=0, le=0.95)


class BackboneSettings(Settings):
    name: str = Field(pattern=r"^[\w.-]+$")
    pretrained: bool
    head: HeadSettings | None = None
    """`None` keeps the network's own."""
    trained_layers: int | None = Field(default=None, ge=0)
    """Counted back from the head, among the layers that hold weights. `None` is all, and 0 a linear probe."""
    truncate_at: int | None = Field(default=None, ge=1, le=255)
    scaling: Literal["weights", "fixed", "min_max"] = "weights"
    """As the weights expect; or to −1..1, from 0..255 or from each image's own range."""
    rate_factor: RateFactor = 1


class EncoderDecoderSettings(Settings):
    encoder: str = Field(pattern=r"^[\w.-]+$")
    pretrained: bool
    decoder: Literal[
        "unet", "unetplusplus", "manet", "linknet", "fpn", "pspnet", "deeplabv3", "deeplabv3plus", "pan",
        "upernet", "segformer",
    ]  # fmt: skip
    channels: tuple[Width, Width, Width, Width, Width]
    """Of the stages of a decoder of the UNet family."""
    rate_factor: RateFactor = 1

    def smallest_image(self) -> int:
        return 32


class TokenUnetSettings(Settings):
    encoder: str = Field(pattern=r"^(test_)?vit[\w.-]*$")
    pretrained: bool
    blocks: int = Field(ge=3)
    """Of the encoder, the first this many are kept."""
    frozen_blocks: int = Field(ge=0)
    rate_factor: RateFactor
    edges: str = Field(pattern=r"^[\w.-]+$")
    """The CNN whose first three stages feed the decoder."""
    edges_rate_factor: RateFactor

    def smallest_image(self) -> int:
        return 16


class CnnLstmSettings(Settings):
    filters: tuple[Width, Width, Width]
    dense: Width
    lstm: Width
    dropout: float = Field(ge=0, le=0.95)
    head: Width
    motion: Width
    """Units that read a frame's position and pose."""
