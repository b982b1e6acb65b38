"""From a video to a feature vector for each frame's hand, by a finished run's models."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.console import console, progress_bar
from bench.data.videos import LONGEST_SIDE
from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.experiment.fitted import run_at, segmenter_in
from bench.methods.clips import ClipClassifier
from bench.methods.settings import ClipSettings
from bench.methods.stored import load_method
from bench.methods.tracks import Sighting, Tracker
from bench.scoring.similarity import Performance
from bench.vision.hand_shape import MAP_NAMES
from bench.vision.video import open_video

MAP_SIZE = 32
LEAST_CONFIDENCE = 0.85
LEAST_SHARE_WITH_A_HAND = 0.2


class Watcher:
    """A clip classifier's CNN knows what matters in a mudra. Without one, the maps are compared."""

    def __init__(self, run_folder: Path, trust_code: bool) -> None:
        segmenter, record = segmenter_in(run_folder), run_at(run_folder)
        self.classifier: ClipClassifier | None = None
        if record.segmenter:
            method = load_method(run_folder / record.fits[0].folder, trust_code=trust_code)
            self.classifier = method if isinstance(method, ClipClassifier) else None
        if self.classifier:
            self.tracker = self.classifier.tracker
        else:
            console.print("A run of task=mudra_video tells hand shapes apart better than a segmenter alone.")
            usual = ClipSettings(**Composer().config(["task=mudra_video"]).model.arguments).keypoints
            self.tracker = Tracker(load_method(segmenter, trust_code=trust_code), usual, MAP_SIZE)

    def watch(self, path: Path, rate: float, duration: float) -> Performance:
        times: list[float] = []

        def frames() -> Iterator[NDArray[np.uint8]]:
            with open_video(path) as video, progress_bar() as bar:
                task = bar.add_task(f"Watching {path.name}", total=duration)
                for frame in video.frames(rate=rate):
                    times.append(frame.time)
                    bar.update(task, completed=frame.time)
                    yield frame.rgb(LONGEST_SIDE)

        pictures = [self._picture(sighting) for sighting in self.tracker.sightings(frames())]
        found = [number for number, picture in enumerate(pictures) if picture is not None]
        if len(found) < max(2, LEAST_SHARE_WITH_A_HAND * len(pictures)):
            raise UserError(
                f"No score: a hand was found in {len(found)} of the {len(pictures)} frames read from {path}. "
                "Film one hand, large in the picture and well lit, and cut off what comes before and after."
            )
        seen = self._features([picture for picture in pictures if picture is not None])
        features = np.zeros((len(pictures), seen.shape[1]), np.float32)
        features[found] = seen / np.linalg.norm(seen, axis=1, keepdims=True).clip(min=1e-6)
        bounds = np.array([*times, times[-1] + np.median(np.diff(times))])
        return Performance(bounds[found[0] : found[-1] + 2], features[found[0] : found[-1] + 1])

    def _picture(self, sighting: Sighting) -> NDArray[np.uint8] | None:
        """`None` unless the segmenter is sure: on a scene with no hand, it finds faint ones."""
        is_sure = sighting.hand and sighting.hand.confidence >= LEAST_CONFIDENCE
        return self.tracker.pictures(sighting) if is_sure else None

    def _features(self, pictures: list[NDArray[np.uint8]]) -> NDArray[np.float32]:
        if self.classifier:
            return self.classifier.appearances(np.stack(pictures))
        return np.stack([_gradient_histograms(picture) for picture in pictures])


def _gradient_histograms(picture: NDArray[np.uint8]) -> NDArray[np.float32]:
    """SIFT's descriptor, upright and over the whole LoG map. Centred, so that unlike hands lie far apart."""
    whole = cv2.KeyPoint(MAP_SIZE / 2, MAP_SIZE / 2, MAP_SIZE / 6, 0)
    [histograms] = cv2.SIFT.create().compute(picture[..., MAP_NAMES.index("LoG")].copy(), [whole])[1]
    return np.asarray(histograms - histograms.mean(), np.float32)
