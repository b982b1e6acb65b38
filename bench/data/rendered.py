"""The built-in synthetic data set: drawn performers show each mudra."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from numpy.typing import NDArray
from pydantic import Field

from bench.code_digest import code_digest
from bench.data.dataset import Dataset, Sample
from bench.data.hand import MUDRAS, photograph
from bench.digest import value_digest
from bench.settings import Kind, Settings

OWN_SIZE = 128


class Rendered(Settings):
    performers: int = Field(ge=3, le=100_000)
    takes: int = Field(ge=1, le=1_000)
    seed: int = Field(ge=0)

    def load(self, kind: Kind) -> Dataset:
        shots = tuple(product(MUDRAS, range(self.performers), range(self.takes)))
        samples = tuple(
            Sample(f"{mudra}/{performer:03}-{take}", mudra, f"{performer:03}")
            for mudra, performer, take in shots
        )
        recipe = value_digest([self.model_dump(), code_digest([__name__])])
        masks = Renderings(shots, self.seed, "mask", recipe) if kind == "mask" else None
        return Dataset(samples, Renderings(shots, self.seed, "image", recipe), masks, synthetic=True)


@dataclass(frozen=True)
class Renderings:
    shots: tuple[tuple[str, int, int], ...]
    seed: int
    layer: Literal["image", "mask"]
    recipe: str

    @property
    def digest(self) -> str:
        return value_digest([self.recipe, self.layer])

    def __len__(self) -> int:
        return len(self.shots)

    def read(self, index: int, size: int | None) -> NDArray[Any]:
        rendering = photograph(*self.shots[index], self.seed, size or OWN_SIZE)
        return rendering.image if self.layer == "image" else rendering.mask
