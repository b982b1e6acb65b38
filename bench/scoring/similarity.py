"""Pose, timing and total scores: equations 9 and 10 of the Natya Shastra paper (doi:10.18280/ria.370317)."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from bench.matching.dtw import warping_path

STEP_PENALTY = 0.1
"""For a step in one video alone. Without it, noise would warp a held pose at will."""
EVEN_PACE = 0.5
"""The cost of lying a whole video off an even pace. It spreads a held pose evenly."""


@dataclass(frozen=True)
class Performance:
    """From the first frame with a hand to the last."""

    bounds: NDArray[np.float64]
    """(T + 1,): the second at which each frame starts, and at which the last ends."""
    features: NDArray[np.float32]
    """(T, D), of unit length, or zero where there is no hand."""

    @property
    def has_hand(self) -> NDArray[np.bool_]:
        return np.asarray(self.features.any(axis=1))

    @property
    def progress(self) -> NDArray[np.float32]:
        middles = (self.bounds[:-1] + self.bounds[1:]) / 2
        return np.asarray((middles - self.bounds[0]) / (self.bounds[-1] - self.bounds[0]), np.float32)


@dataclass(frozen=True)
class Segment:
    """Seconds of the teacher's video."""

    start: float
    end: float
    label: str = ""


@dataclass(frozen=True)
class SegmentScore:
    teacher: Segment
    student: Segment
    pose: float
    timing: float

    @property
    def total(self) -> float:
        return self.pose * self.timing


class Comparison:
    def __init__(self, teacher: Performance, student: Performance, beta: float) -> None:
        self.teacher, self.student = teacher, student
        costs = teacher.features @ student.features.T
        for row, has_hand, progress in zip(costs, teacher.has_hand, teacher.progress, strict=True):
            row[:] = np.sqrt(np.maximum(0, has_hand + student.has_hand.astype(np.float32) - 2 * row))
            row += EVEN_PACE * np.abs(student.progress - progress)
        own, other = warping_path(costs, STEP_PENALTY).T
        distances = np.linalg.norm(teacher.features[own] - student.features[other], axis=1)
        alike = np.exp(-distances / beta) * student.has_hand[other]  # equation 9's term
        starts = np.searchsorted(own, np.arange(len(costs)))
        best = np.lexsort((-alike, own))[starts]
        self.likeness: NDArray[np.float64] = alike[best]
        """For each of the teacher's frames, that of the most alike frame aligned with it."""
        self.partners: NDArray[np.int64] = other[best]
        self.student_bounds = student.bounds[[*other[starts], -1]]
        """Where each of the teacher's bounds falls in the student's video."""

    def score(self, segment: Segment) -> SegmentScore | None:
        """`None` where the teacher shows no hand."""
        bounds = self.teacher.bounds
        first, last = np.searchsorted((bounds[:-1] + bounds[1:]) / 2, [segment.start, segment.end])
        if not (shown := self.teacher.has_hand[first:last]).any():
            return None
        start, end = self.student_bounds[[first, last]].tolist()
        shorter, longer = sorted([end - start, bounds[last] - bounds[first]])
        pose = float(self.likeness[first:last][shown].mean())  # equation 9
        return SegmentScore(segment, Segment(start, end), pose, float(shorter / longer))

    def worst_frames(self, count: int, segments: Sequence[Segment]) -> list[int]:
        """The teacher's frames in `segments` that were followed least well, worst first, and well apart."""
        times, found = self.teacher.bounds[:-1], list[int]()
        gap = min(1.0, (self.teacher.bounds[-1] - times[0]) / (2 * count))
        free = self.teacher.has_hand & np.any(
            [(times >= one.start) & (times < one.end) for one in segments], 0
        )
        while free.any() and len(found) < count:
            found.append(int(np.where(free, self.likeness, np.inf).argmin()))
            free &= np.abs(times - times[found[-1]]) > gap
        return found


def even_segments(teacher: Performance, seconds: float) -> list[Segment]:
    start, end = teacher.bounds[[0, -1]]
    cuts = np.linspace(start, end, max(1, min(round((end - start) / seconds), len(teacher.features))) + 1)
    return [Segment(*pair) for pair in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True)]


def total_score(scores: Sequence[SegmentScore]) -> float:
    """Equation 10."""
    return fmean(score.total for score in scores)
