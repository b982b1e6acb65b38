"""The built-in synthetic data set: drawn performers show each mudra, or act before a hand sensor."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.code_digest import code_digest
from bench.data.dataset import Dataset, Sample
from bench.data.hand import ACTIONS, MUDRAS, film, photograph, record
from bench.digest import value_digest
from bench.settings import Kind, Settings

OWN_SIZE = 128


class Rendered(Settings):
    performers: int = Field(ge=3, le=100_000)
    takes: int = Field(ge=1, le=1_000)
    seed: int = Field(ge=0)
    people: int = Field(default=4, ge=2, le=1_000)
    repetitions: int = Field(default=50, ge=2, le=1_000)

    def load(self, kind: Kind) -> Dataset:
        recipe = value_digest([self.model_dump(), code_digest([__name__])])
        if kind == "joints":
            return self._recordings(recipe)
        shots = tuple(product(MUDRAS, range(self.performers), range(self.takes)))
        samples = tuple(
            Sample(f"{mudra}/{performer:03}-{take}", mudra, f"{performer:03}")
            for mudra, performer, take in shots
        )
        masks = Renderings(shots, self.seed, "mask", recipe) if kind == "mask" else None
        inputs = Renderings(shots, self.seed, "clip" if kind == "clip" else "image", recipe)
        return Dataset(samples, inputs, masks, synthetic=True)

    def _recordings(self, recipe: str) -> Dataset:
        shots = tuple(product(ACTIONS, range(self.people), range(self.repetitions)))
        names = [f"{person:03}/{action}/{take:03}" for action, person, take in shots]
        samples = tuple(
            Sample(name, name[:3], name, subset=shot[0]) for name, shot in zip(names, shots, strict=True)
        )
        return Dataset(samples, Renderings(shots, self.seed, "joints", recipe), synthetic=True)


@dataclass(frozen=True)
class Renderings:
    shots: tuple[tuple[str, int, int], ...]
    seed: int
    layer: Kind
    recipe: str

    @property
    def digest(self) -> str:
        return value_digest([self.recipe, self.layer])

    def __len__(self) -> int:
        return len(self.shots)

    def read(self, index: int, size: int | None) -> NDArray[Any]:
        if self.layer == "joints":
            return record(*self.shots[index], self.seed)
        if self.layer == "clip":
            return np.stack([frame.image for frame in film(*self.shots[index], self.seed, size or OWN_SIZE)])
        rendering = photograph(*self.shots[index], self.seed, size or OWN_SIZE)
        return rendering.image if self.layer == "image" else rendering.mask
