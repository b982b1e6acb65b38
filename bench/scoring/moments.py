"""The side-by-side picture of the moments that differ most."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from bench.figures.gallery import STYLE
from bench.methods.tracks import Tracker
from bench.scoring.similarity import Comparison
from bench.vision.hand_shape import pose_between
from bench.vision.video import open_video

SHOWN_SIDE = 480


def draw_moments(
    comparison: Comparison, frames: Sequence[int], videos: tuple[Path, Path], tracker: Tracker, path: Path
) -> None:
    """A row for each of the teacher's `frames`, with the student's frame that was aligned with it."""
    with matplotlib.rc_context(STYLE):
        figure = Figure((7, 2.7 * len(frames) + 0.3), layout="constrained")
        for row, frame in zip(figure.subfigures(len(frames), squeeze=False)[:, 0], frames, strict=True):
            times = comparison.teacher.bounds[frame], comparison.student.bounds[comparison.partners[frame]]
            pictures = [_frame_at(video, time) for video, time in zip(videos, times, strict=True)]
            sightings = list(tracker.sightings(pictures))
            shown = zip(row.subplots(1, 2), ("Teacher", "Student"), times, pictures, sightings, strict=True)
            for axes, name, time, picture, sighting in shown:
                axes.imshow(picture)
                if (matte := cv2.resize(sighting.matte, picture.shape[1::-1])).min() < 0.5 < matte.max():
                    axes.contour(matte, [0.5], colors="lime", linewidths=0.8)
                axes.set(xlabel=f"{name}, {time:.1f} s", xticks=[], yticks=[], frame_on=False)
            teacher, student = (sighting.hand for sighting in sightings)
            pose = teacher and student and pose_between(teacher, student, tracker.settings.least_cosine)
            turn = f", turned by about {np.degrees(pose.rotation.magnitude()):.0f}°" if pose else ""
            row.suptitle(f"Pose {comparison.likeness[frame]:.2f}{turn}")
        figure.savefig(path, dpi=110)


def _frame_at(path: Path, time: float) -> NDArray[np.uint8]:
    with open_video(path) as video:
        return next(video.frames(start=max(0, time - 1e-3))).rgb(SHOWN_SIDE)
