"""DMAug, from section 4.2 of the GAMNet paper (doi:10.3233/JIFS-219395). Each family has its own file."""

import numpy as np

from bench.augment.background import Background
from bench.augment.blur import Blur
from bench.augment.geometry import Geometry
from bench.augment.lighting import Lighting
from bench.augment.noise import Noise
from bench.augment.policy import Augmentation
from bench.augment.view import Matrix, View


class DMAug(Augmentation):
    """A family that is left out is off."""

    geometry: Geometry | None = None
    """Equations 1 to 4."""
    lighting: Lighting | None = None
    """Equations 5 to 7."""
    blur: Blur | None = None
    """Equations 8 and 9."""
    noise: Noise | None = None
    """Equations 10 and 11."""
    background: Background | None = None
    """Equations 12 to 14."""

    def draw_matrix(self, width: int, height: int, rng: np.random.Generator) -> Matrix:
        return self.geometry.draw_matrix(width, height, rng) if self.geometry else np.eye(3)

    def apply(self, view: View, rng: np.random.Generator) -> View:
        # As a photo comes about: the scene, its light, the lens, the sensor. The hand and a new background
        # then share their light and noise, and the matte is found before those can hide the skin.
        for family in (self.geometry, self.background, self.lighting, self.blur, self.noise):
            if family is not None:
                view = family.apply(view, rng)
        return view
