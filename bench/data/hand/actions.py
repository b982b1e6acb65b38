"""Ten actions before a hand sensor, by people who differ in their hands and in their manner."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from bench.data.joints import MIDDLE_OF_THE_VIEW, RATE, Joints

from .geometry import Triple, attitude
from .mudras import MUDRAS
from .performer import Performer
from .pose import Digit, Orientation, Pose, draw_offsets
from .skeleton import articulate

SECONDS = 3
KEY_FRAMES = 9
SENSOR_NOISE = 0.7
"""Millimetres."""
PALM_DOWN = np.array([(-1, 0, 0), (0, 0, -1), (0, -1, 0)])
"""From the hand's own frame to the sensor's."""
SENSED = [1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20]
"""Of the skeleton's 21 joints, those that the sensor reports. Its thumb starts at the root."""
_PERSON_STREAM, _TAKE_STREAM = 4, 5

_FLAT = Digit(4, 4, 3)
_OPEN = Pose(Digit(8, 0, 0, spread=45, twist=-65), _FLAT, _FLAT, _FLAT, _FLAT, Orientation())


class Action(NamedTuple):
    """The hand swings between two shapes, places and attitudes."""

    start: Pose
    end: Pose
    swings: float
    reach: Triple = (0, 0, 0)  # mm
    turn: Triple = (0, 0, 0)  # degrees of roll, pitch and yaw
    sideways: Triple = (0, 0, 0)  # a reach that lags by a quarter swing, and makes an oval


ACTIONS = {
    "beckon": Action(_OPEN, MUDRAS["Hamsapaksha"], 3, turn=(0, -20, 0)),
    "circle": Action(MUDRAS["Suchi"], MUDRAS["Suchi"], 2, (120, 0, 0), sideways=(0, 120, 0)),
    "clench": Action(_OPEN, MUDRAS["Shikara"], 2),
    "flip": Action(_OPEN, _OPEN, 1.5, turn=(0, 0, 150)),
    "knock": Action(MUDRAS["Shikara"], MUDRAS["Shikara"], 4, (0, -40, -20), (0, 30, 0)),
    "pinch": Action(_OPEN, MUDRAS["Hamsassya"], 3),
    "push": Action(_OPEN, MUDRAS["Alapadma"], 1, (0, 20, -140), (0, -45, 0)),
    "snip": Action(MUDRAS["Kartharimukha"], MUDRAS["Suchi"], 3, (30, 0, 0)),
    "tap": Action(MUDRAS["Suchi"], MUDRAS["Tamrachuda"], 4, (0, -25, 0)),
    "wave": Action(_OPEN, _OPEN, 3, (130, 0, 0), (-35, 0, 0)),
}


def record(action: str, person: int, take: int, seed: int) -> Joints:
    """One repetition, of about three seconds. Where a hand is held varies far more by take than by person."""
    own = np.random.default_rng([_PERSON_STREAM, seed, person])
    rng = np.random.default_rng([_TAKE_STREAM, seed, person, take, *action.encode()])

    def varied(by_person: float, by_take: float, count: int = 1) -> np.ndarray:
        return own.normal(0, by_person, count) + rng.normal(0, by_take, count)

    performer, act = Performer.draw(own), ACTIONS[action]
    # A sensor judges a hand's size anew each time that it finds it.
    performer = replace(performer, hand_size=performer.hand_size * rng.normal(1, 0.02))
    slowness, reach, haste = np.exp(varied(0.1, 0.06, 3))
    place, held, slip = MIDDLE_OF_THE_VIEW + varied(6, 25, 3), varied(6, 5, 3), draw_offsets(rng)

    def shape(share: float) -> np.ndarray:
        pose = performer.interpret(act.start.blend(act.end, share)).offset(slip)
        turn = attitude(*(held + reach * (share - 0.5) * np.array(act.turn)))
        joints = articulate(replace(pose, orientation=Orientation()), performer).joints
        palm = joints[[0, 5, 9, 13, 17]].mean(axis=0)
        return np.asarray((np.vstack([palm, joints[SENSED]]) - palm) @ (PALM_DOWN @ turn).T).ravel()

    phases = 2 * np.pi * act.swings * np.linspace(0, 1, round(SECONDS * slowness * RATE)) ** haste
    shares = (1 - np.cos(phases)) / 2
    keys = np.stack([shape(share) for share in np.linspace(0, 1, KEY_FRAMES)])
    shapes = np.column_stack([np.interp(shares, np.linspace(0, 1, KEY_FRAMES), column) for column in keys.T])
    path = place + reach * (np.outer(shares - 0.5, act.reach) + np.outer(np.sin(phases) / 2, act.sideways))
    noise = cv2.blur(rng.normal(0, SENSOR_NOISE * 3**0.5, shapes.shape), (1, 3))
    right = (shapes + noise).reshape(len(phases), -1, 3) + path[:, None]
    return np.concatenate([np.zeros_like(right), right], axis=1).astype(np.float32)
