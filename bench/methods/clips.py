"""The Natya Shastra paper's clip classifier, and the same network as a vote of single frames."""

import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from bench.augment.policy import Augmentation
from bench.code_digest import code_digest
from bench.console import progress_bar
from bench.data.cache import in_order, spread_over
from bench.data.files import names_below
from bench.data.images import resized
from bench.data.streams import ahead
from bench.digest import files_digest
from bench.errors import UserError
from bench.experiment.fitted import SEGMENTER_FOLDER
from bench.methods.base import Answer, Examples, FitReport, Inputs, voted
from bench.methods.settings import ClipSettings, Device, Setup
from bench.methods.stored import load_method
from bench.methods.track_views import (
    MOTION_FEATURES,
    at_length,
    motion_features,
    moved,
    retimed,
    single_frame,
)
from bench.methods.tracks import FOUND, FRAMES_AT_ONCE, LAYERS, MOTION_COLUMNS, PLACES, Track, Tracker
from bench.methods.trained import TrainedMethod
from bench.training.batches import Arrays, BatchesInOrder
from bench.training.objectives import CrossEntropy, Objective, SquaredError
from bench.vision.hand_shape import MAP_NAMES

TRACKING_CODE = ("bench.methods.tracks", "bench.methods.segmentation", "bench.networks.segmenter")
LENGTH_FILE = "length.txt"
CHANNELS = {
    "keypoints": slice(0, len(MAP_NAMES)),
    "masks": slice(len(MAP_NAMES), LAYERS),
    "frames": slice(0, 3),
}
TRACKS_SHOWN = 10
SHOWN_SIZE = 160


class ClipClassifier(TrainedMethod):
    length: int
    """The number of frames that every clip is brought to."""

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        self.settings = settings = ClipSettings(**arguments)
        channels = CHANNELS[settings.shown]
        shapes = {"channels": channels.stop - channels.start, "motion_features": MOTION_FEATURES}
        super().__init__(setup, device, settings.network.model_copy(update=shapes))
        self.clips_tracked = 0

    @cached_property
    def tracker(self) -> Tracker:
        segmenter = load_method(self._segmenter(), device=self.device, trust_code=self.trust_code)
        return Tracker(segmenter, self.settings.keypoints, self.sizes.image_size)

    def fit(self, train: Examples, val: Examples) -> FitReport:
        tracks, checked = self._tracks(train.inputs), self._tracks(val.inputs)
        self.length = max(len(track.motion) for track in tracks)
        augment = self.augmentation.build()
        if not isinstance(augment, Augmentation):
            raise UserError("To take clips, a policy must subclass bench.augment.policy.Augmentation.")

        def draw(block: NDArray[np.int64], epoch: int, rng: np.random.Generator) -> Arrays:
            return *self._fed(self._view(tracks[at], augment, rng) for at in block), train.labels[block]

        self._start_network()
        batches = self._batches(len(tracks), draw)
        pieces = [self._pieces(track) for track in checked]
        labels = np.repeat(val.labels, list(map(len, pieces)))
        flat, kept = list(chain(*pieces)), self._checked(len(labels), batches)
        validation = BatchesInOrder(
            len(kept),
            batches.batch_size,
            lambda block: (*self._fed(flat[at] for at in kept[block]), labels[kept[block]]),
        )
        report = self._train(self.network, self._objective(), batches, validation)
        report.details.update(frames=self.length, clips_tracked=self.clips_tracked)
        if self.settings.shown != "frames":
            found = np.concatenate([track.motion[:, FOUND] for track in tracks])
            report.details["frames_with_a_hand"] = float(found.mean())
            report.exhibits.update(_some_tracks(train, tracks))
        return report

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        tracks = self._tracks(inputs)
        for block in in_order(len(tracks), self.sizes.batch_size):
            yield from self._probabilities([at_length(tracks[at], self.length) for at in block])

    def appearances(self, pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
        """What the CNN makes of a tracker's (N, S, S, layers) pictures."""
        shown = torch.from_numpy(pictures[..., CHANNELS[self.settings.shown]].copy()).to(self.torch_device)
        network: Any = self.network.to(self.torch_device).eval()
        with torch.inference_mode():
            return (
                torch.cat([network.appearance(block) for block in shown.split(FRAMES_AT_ONCE)]).cpu().numpy()
            )

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / LENGTH_FILE).write_text(str(self.length))
        if self.segmenter_folder:
            shutil.copytree(self.segmenter_folder, folder / SEGMENTER_FOLDER)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.length = int((folder / LENGTH_FILE).read_text())
        if self.settings.shown != "frames":
            self.segmenter_folder = folder / SEGMENTER_FOLDER

    def _segmenter(self) -> Path:
        if self.segmenter_folder is None:
            raise UserError(f"model.shown={self.settings.shown} needs masks. Add segmenter to model.uses.")
        return self.segmenter_folder

    def _objective(self) -> Objective:
        smoothing = self.settings.label_smoothing
        return (
            SquaredError(smoothing, self.settings.l2)
            if self.settings.loss == "mse"
            else CrossEntropy(smoothing)
        )

    def _tracks(self, inputs: Inputs) -> list[Track]:
        recipe = [self.sizes.image_size, self.sizes.frames, self.sizes.frame_step, code_digest(TRACKING_CODE)]
        if self.settings.shown != "frames":
            segmenter = files_digest(self._segmenter(), names_below(self._segmenter()))
            recipe += [segmenter, self.settings.keypoints.model_dump_json(), self.torch_device.type]
        return [Track.unpacked(row, self.sizes.image_size) for row in inputs.computed(recipe, self._tracked)]

    def _tracked(self, inputs: Inputs) -> Iterator[NDArray[np.uint8]]:
        clips = ahead(inputs.uncached().read, range(len(inputs)), window=1)
        with progress_bar() as bar:
            for clip in bar.track(clips, len(inputs), description="Following hands"):
                frames = clip[spread_over(len(clip), self.sizes.frame_step, self.sizes.frames)]
                if self.settings.shown == "frames":
                    pictures = np.stack([resized(frame, self.sizes.image_size) for frame in frames])
                    yield Track(pictures, np.zeros((len(frames), MOTION_COLUMNS), np.float32)).packed()
                else:
                    self.clips_tracked += 1
                    yield self.tracker.track(frames).packed()

    def _view(self, track: Track, augment: Augmentation, rng: np.random.Generator) -> Track:
        if self.augmentation.name == "none":
            return self._training_piece(track, 0, rng)
        track = self._training_piece(track, self.settings.time_jitter, rng)
        if self.settings.shown == "frames":
            return Track(augment(track.pictures[None], rng)[0], track.motion)
        # Maps are no photos: of a policy, only the geometry applies.
        return moved(track, augment.draw_matrix(self.sizes.image_size, self.sizes.image_size, rng))

    def _pieces(self, track: Track) -> list[Track]:
        """What the network classifies of a clip."""
        return [at_length(track, self.length)]

    def _training_piece(self, track: Track, jitter: float, rng: np.random.Generator) -> Track:
        return retimed(track, self.length, jitter, rng)

    def _fed(self, tracks: Iterable[Track]) -> Arrays:
        shown, listed = self.settings.shown, list(tracks)
        pictures = np.stack([track.pictures[..., CHANNELS[shown]] for track in listed])
        return pictures, np.stack(
            [motion_features(track.motion * (shown == "keypoints")) for track in listed]
        )

    def _probabilities(self, tracks: list[Track]) -> list[NDArray[np.float32]]:
        batches = self._logits(self.network, len(tracks), lambda block: self._fed(tracks[at] for at in block))
        return [scores for logits in batches for scores in logits.softmax(dim=1).numpy()]


class ClipVote(ClipClassifier):
    """The network is shown one frame at a time, with the hand's place and nothing of its motion."""

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        return (answer.scores for answer in self.answers(inputs))

    def answers(self, inputs: Inputs) -> Iterable[Answer]:
        return (voted(np.stack(self._probabilities(self._pieces(track)))) for track in self._tracks(inputs))

    def _pieces(self, track: Track) -> list[Track]:
        return [single_frame(track, number) for number in range(len(track.motion))]

    def _training_piece(self, track: Track, jitter: float, rng: np.random.Generator) -> Track:
        return single_frame(track, int(rng.integers(len(track.motion))))


def _some_tracks(train: Examples, tracks: list[Track]) -> dict[str, NDArray[Any]]:
    """For a clip of each class: its middle frame, what the tracker made of that, and the hand's path."""
    labels, first = (found[:TRACKS_SHOWN] for found in np.unique(train.labels, return_index=True))
    middles = [clip[len(clip) // 2] for clip in train.inputs.select(first).uncached()]
    shown = [at_length(tracks[at], 2 * TRACKS_SHOWN + 1) for at in first]
    paths = [
        np.where(track.motion[:, [FOUND]], track.motion[:, PLACES][:, :2], np.nan)
        * (max(frame.shape[:2]) / np.array(frame.shape[1::-1]))
        for track, frame in zip(shown, middles, strict=True)
    ]
    return {
        "track_frames": np.stack([resized(frame, SHOWN_SIZE) for frame in middles]),
        "track_maps": np.stack([track.pictures[TRACKS_SHOWN] for track in shown]),
        "track_paths": np.stack(paths),
        "track_labels": labels,
    }
