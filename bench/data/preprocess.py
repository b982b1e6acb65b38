"""What is done to every picture before it is resized, in training and in prediction alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench.code_digest import code_digest
from bench.data.dataset import Source
from bench.data.images import resized
from bench.digest import value_digest
from bench.settings import Settings
from bench.vision.hands import crop_to_hand


class Localise(Settings):
    """GAMNet's localisation by blur and threshold, as `ingest` does it."""

    def applied_to(self, source: Source) -> Source:
        return HandCrops(source)


@dataclass(frozen=True)
class HandCrops:
    whole: Source

    @property
    def digest(self) -> str:
        return value_digest([self.whole.digest, "hand", code_digest([type(self.whole).__module__])])

    def __len__(self) -> int:
        return len(self.whole)

    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        return resized(crop_to_hand(self.whole.read(index, None)), size)
