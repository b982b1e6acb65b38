"""Features of each moment of a clip: the direction in which its hand moves."""

import time
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from bench.code_digest import code_digest
from bench.data.cache import in_threads, spread_over
from bench.matching.reductions import Features
from bench.methods.base import Inputs, LearnsNothing
from bench.methods.settings import Device, FlowSettings, Setup
from bench.vision.flow import SMALLEST_FRAME, headings, steps


class Headings(LearnsNothing):
    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        self.settings = FlowSettings(**arguments)
        self.seconds = 0.0

    def of(self, inputs: Inputs) -> list[Features]:
        started = time.perf_counter()
        features = list(inputs.computed([self.settings.model_dump(), code_digest([__name__])], self._of_each))
        self.seconds += time.perf_counter() - started
        return features

    def _of_each(self, inputs: Inputs) -> Iterator[Features]:
        clips, length = inputs.uncached(), self.settings.frames

        def of_one(position: int) -> Features:
            clip = clips[position]
            shape = np.array(clip.shape[2:0:-1])
            size = np.rint(shape * self.settings.side / shape.max()).clip(SMALLEST_FRAME).astype(int).tolist()
            kept = clip[spread_over(len(clip), 1, length)]
            frames = [
                np.asarray(cv2.resize(one, size, interpolation=cv2.INTER_AREA), np.uint8) for one in kept
            ]
            return headings(steps(frames), length)

        return in_threads(of_one, len(clips), "Following motion")
