"""What is done to every sample before it is resized, in training and in prediction alike."""

import numpy as np
from numpy.typing import NDArray

from bench.data.dataset import Source
from bench.data.derived import Derived
from bench.data.images import resized
from bench.data.joints import centred
from bench.settings import Settings
from bench.vision.hands import crop_to_hand


class Localise(Settings):
    """GAMNet's localisation by blur and threshold, as `ingest` does it."""

    def applied_to(self, source: Source) -> Source:
        return HandCrops(source)


class Centred(Settings):
    """Moves each recording so that its palms' mean position is the middle of the sensor's view."""

    def applied_to(self, source: Source) -> Source:
        return CentredJoints(source)


class HandCrops(Derived):
    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        return resized(crop_to_hand(self.whole.read(index, None)), size)


class CentredJoints(Derived):
    def read(self, index: int, size: int | None) -> NDArray[np.float32]:
        return centred(self.whole.read(index, None))
