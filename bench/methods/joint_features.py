"""Features of each frame of a joint recording, by geometry alone. A `hand` is (T, 16, 3)."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from bench.data.joints import MCP, NAMES, PALM, RATE, TIP, Joints, acting_hand
from bench.methods.base import Inputs, LearnsNothing
from bench.methods.settings import Device, JointFeatureSettings, Setup

PAIRS = np.triu_indices(len(NAMES), 1)


def fingertips(hand: Joints) -> Joints:
    """(T, 18): each tip's distance from the palm, the next tip and the palm's plane; and their angles."""
    rays = hand[:, TIP] - hand[:, [PALM]]
    directions = _unit(rays)
    angles = np.arccos(np.vecdot(directions[:, 1:], directions[:, :-1]).clip(-1, 1))
    gaps = np.linalg.norm(np.diff(hand[:, TIP], axis=1), axis=2)
    return np.hstack(
        [np.linalg.norm(rays, axis=2), gaps, np.vecdot(rays, attitude(hand)[:, None, 3:]), angles]
    )


def distances(hand: Joints) -> Joints:
    """(T, 120): between every two joints. Those along bones and across the knuckles give the hand's size."""
    return np.asarray(np.linalg.norm(hand[:, PAIRS[0]] - hand[:, PAIRS[1]], axis=2))


def attitude(hand: Joints) -> Joints:
    """(T, 6): the directions of the fingers' roots and of the palm's normal."""
    forward = _unit(hand[:, MCP[2]] - hand[:, PALM])
    return np.hstack([forward, _unit(np.cross(forward, hand[:, MCP[1]] - hand[:, MCP[4]]))])


def velocity(hand: Joints) -> Joints:
    """(T, 3): of the palm, in millimetres a second."""
    return np.diff(hand[:, PALM], axis=0, prepend=hand[:1, PALM]) * RATE


def pace(hand: Joints) -> Joints:
    """(T, 2), the same in every frame: the logarithms of the length and of the tips' mean speed."""
    speed = np.linalg.norm(np.diff(hand[:, TIP], axis=0, prepend=hand[:1, TIP]), axis=2).mean()
    return np.tile(np.log1p([len(hand), speed * RATE], dtype=np.float32), (len(hand), 1))


MEASURES: dict[str, Callable[[Joints], Joints]] = {
    "joints": lambda hand: hand.reshape(len(hand), -1),
    "palm": lambda hand: hand[:, PALM],
    "fingertips": fingertips,
    "distances": distances,
    "attitude": attitude,
    "velocity": velocity,
    "pace": pace,
}


class JointFeatures(LearnsNothing):
    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        self.measures = [MEASURES[name] for name in JointFeatureSettings(**arguments).measures]
        self.seconds = 0.0

    def of(self, inputs: Inputs) -> list[Joints]:
        recordings, started = inputs.arrays(), time.perf_counter()
        hands = map(acting_hand, recordings)
        features = [
            np.hstack([measure(hand) for measure in self.measures], dtype=np.float32) for hand in hands
        ]
        self.seconds += time.perf_counter() - started
        return features


def _unit(vectors: Joints) -> Joints:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-6))
