"""What changes from picture to picture apart from the pose: view, light and background."""

from __future__ import annotations

import colorsys
from dataclasses import dataclass

import numpy as np

from .geometry import Triple, triple


@dataclass(frozen=True)
class View:
    turn: Triple = (0.0, 0.0, 0.0)  # roll, pitch and yaw of hand and arm together, in degrees
    distance: float = 540.0  # mm from the camera to the middle of the hand
    shift: tuple[float, float] = (0.0, 0.0)  # of the hand, right and up, in mm


@dataclass(frozen=True)
class Light:
    bearing: float = 120.0  # degrees anticlockwise from the right
    elevation: float = 50.0  # degrees out of the picture
    ambient: float = 0.4  # the share of the light that comes from all round
    colour: Triple = (1.0, 1.0, 1.0)  # RGB gain


@dataclass(frozen=True)
class Background:
    colour: Triple = (0.8, 0.78, 0.66)  # RGB, 0 to 1
    unevenness: float = 0.04  # relative strength of blotches and folds
    grain: float = 0.005  # sensor noise, as a share of full scale
    seed: int = 0  # fixes the blotches, folds and grain


@dataclass(frozen=True)
class Scene:
    view: View = View()
    light: Light = Light()
    background: Background = Background()

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Scene:
        view = View(
            turn=triple(rng.uniform(-1, 1, 3) * (28, 24, 32)),
            distance=rng.uniform(520, 700),
            shift=(rng.uniform(-22, 22), rng.uniform(-22, 22)),
        )
        warmth = rng.uniform(-0.04, 0.08)
        light = Light(
            bearing=rng.uniform(0, 180),
            elevation=rng.uniform(35, 70),
            ambient=rng.uniform(0.3, 0.55),
            colour=triple(rng.uniform(0.88, 1.12) * np.array([1 + warmth, 1, 1 - warmth])),
        )
        # Most walls are cream or ochre, so that colour alone does not always set skin apart.
        hue = rng.normal(0.12, 0.03) if rng.random() < 0.6 else rng.random()
        background = Background(
            colour=colorsys.hsv_to_rgb(hue % 1, rng.uniform(0.05, 0.4), rng.uniform(0.55, 0.92)),
            unevenness=rng.uniform(0.02, 0.07),
            grain=rng.uniform(0.002, 0.012),
            seed=int(rng.integers(2**32)),
        )
        return cls(view, light, background)
