"""How a hand's keypoints are found. Lengths are pixels of the size-normalised hand."""

from typing import Annotated, Literal

from pydantic import Field

from bench.settings import Settings


class KeypointSettings(Settings):
    size: Annotated[int, Field(ge=16, le=512)] | Literal["equation_2"]
    """The side of a square about the palm; or the hand's box, sized by the paper's rule as printed."""
    reach: float = Field(ge=2, le=20)
    """What that square spans, in radii of the palm."""
    distance_on: Literal["foreground", "background"]
    window: int = Field(ge=3, le=99)
    """The paper's k. A wider window gives fewer keypoints."""
    sigmas: tuple[Annotated[float, Field(gt=0, le=32)], ...]
    drift: float = Field(ge=0)
    """How far a keypoint may move under each of those blurs."""
    log_sigma: float = Field(gt=0, le=32)
    least_cosine: float = Field(ge=-1, le=1)
