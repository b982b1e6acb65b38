"""Small changes of pose and light. No flips: some mudras differ mostly by direction."""

import numpy as np

from bench.augment.chance import Share, either_way
from bench.augment.geometry import Pose
from bench.augment.lighting import ALL_LEVELS, brightness, contrast, relit
from bench.augment.view import View


class Light(Pose):
    """Each change is drawn uniformly, up to its setting either way."""

    brightness: Share
    contrast: Share

    def apply(self, view: View, rng: np.random.Generator) -> View:
        moved = super().apply(view, rng)
        levels = brightness(ALL_LEVELS, either_way(self.brightness, rng))
        return relit(moved, contrast(levels, 1 + either_way(self.contrast, rng)))
