"""What stays the same about one person's hand from picture to picture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .geometry import Triple, triple
from .pose import Pose, draw_offsets

_SKIN_TONES = np.array([(0.36, 0.22, 0.16), (0.58, 0.37, 0.25), (0.76, 0.54, 0.39), (0.90, 0.71, 0.59)])


@dataclass(frozen=True)
class Performer:
    """Sizes are factors on an average adult hand, which the defaults describe."""

    hand_size: float = 1.0
    palm_width: float = 1.0
    digit_lengths: tuple[float, ...] = (1.0,) * 5  # from the thumb on
    thickness: float = 1.0
    skin_tone: Triple = (0.68, 0.45, 0.32)  # RGB, 0 to 1
    manner: tuple[float, ...] = (0.0,) * 30  # habitual offsets to `Pose.angles`, flattened

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Performer:
        fairness = rng.uniform(0, len(_SKIN_TONES) - 1)
        darker, between = int(fairness), fairness % 1
        tone = (1 - between) * _SKIN_TONES[darker] + between * _SKIN_TONES[darker + 1]
        return cls(
            hand_size=rng.uniform(0.9, 1.08),
            palm_width=rng.uniform(0.94, 1.06),
            digit_lengths=tuple((rng.uniform(0.95, 1.05) + rng.uniform(-0.025, 0.025, 5)).tolist()),
            thickness=rng.uniform(0.9, 1.1),
            skin_tone=triple(tone * rng.uniform(0.97, 1.03, 3)),
            manner=tuple(draw_offsets(rng).ravel().tolist()),
        )

    def interpret(self, pose: Pose) -> Pose:
        """The pose as this person habitually holds it."""
        return pose.offset(np.reshape(self.manner, pose.angles.shape))
