"""What a model makes of a video over time, and the video with that drawn on it."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from bench.atomic import atomic_file
from bench.data.images import mask_at, resized
from bench.data.inputs import Inputs
from bench.data.own.listing import HAND
from bench.data.streams import in_blocks
from bench.data.videos import LONGEST_SIDE, checked_duration
from bench.errors import UserError
from bench.predict.model import Model, Picture
from bench.vision.video import open_video

RATE = 5
"""Frames a second that a model of pictures is shown."""
SMOOTHING_SECONDS = 1
LEAST_HAND = 0.005
"""The share of a frame that a mask must cover."""
FRAMES_AT_ONCE = 16
DRAWN_SIDE = 1280
TINT = (0, 200, 120)


@dataclass(frozen=True)
class Stretch:
    start: float
    """Seconds."""
    end: float
    prediction: str
    confidence: float | None


def timeline(model: Model, video: Path | str, window: float | None = None) -> list[Stretch]:
    """Stretches of one label. A model of clips answers for each `window` seconds, or for the whole."""
    path = Path(video)
    duration = checked_duration(path)
    if model.kind == "joints" or (model.kind == "clip" and window is None):
        whole = model.predict(path)
        return [Stretch(0, duration, whole.prediction, whole.confidence)]
    moments = list(
        _by_window(model, path, window, duration)
        if model.kind == "clip" and window
        else _by_frame(model, path)
    )
    if not moments:
        raise UserError(f"{path} has no frames.")
    times, scores = [time for time, _ in moments], np.array([own for _, own in moments])
    choices = (scores if model.kind == "clip" else _smoothed(scores)).argmax(axis=1)
    edges, stretches = [0, *times[1:], max(duration, times[-1])], []
    for choice, run in groupby(range(len(times)), choices.__getitem__):
        own = list(run)
        if model.kind == "mask":
            label, confidence = (f"no {HAND}", HAND)[choice], None
        else:
            label = model.classes[choice]
            confidence = model.result_of(scores[own].mean(axis=0)).probabilities.get(label)
        stretches.append(Stretch(edges[own[0]], edges[own[-1] + 1], label, confidence))
    return stretches


def _by_frame(model: Model, path: Path) -> Iterator[tuple[float, NDArray[Any]]]:
    with open_video(path) as video:
        frames = (
            (frame.time, resized(frame.rgb(DRAWN_SIDE), model.size)) for frame in video.frames(rate=RATE)
        )
        for block in in_blocks(frames, FRAMES_AT_ONCE):
            for (time, _), scores in zip(
                block, model.scores(Inputs.of([own for _, own in block])), strict=True
            ):
                yield (
                    time,
                    np.eye(2)[int((scores > 0.5).mean() > LEAST_HAND)] if model.kind == "mask" else scores,
                )


def _by_window(
    model: Model, path: Path, window: float, duration: float
) -> Iterator[tuple[float, NDArray[Any]]]:
    rate = min(model.reader.video.rate, model.reader.video.most_frames / window)
    # A last window that is less than half as long joins the one before it.
    last = max(0, round(duration / window) - 1)
    with open_video(path) as video:
        for number, frames in groupby(
            video.frames(rate=rate), lambda frame: min(last, int(frame.time / window))
        ):
            clip = np.stack([frame.rgb(LONGEST_SIDE) for frame in frames])
            yield number * window, next(model.scores(Inputs.of([clip]), path))


def _smoothed(scores: NDArray[Any]) -> NDArray[Any]:
    """So that one odd frame makes no stretch of its own."""
    half = RATE * SMOOTHING_SECONDS // 2
    padded = np.pad(scores, ((half, half), (0, 0)))
    return np.asarray(np.lib.stride_tricks.sliding_window_view(padded, 2 * half + 1, axis=0).sum(axis=2))


def annotate(model: Model, path: Path, stretches: Sequence[Stretch], out: Path) -> None:
    """An MP4 without sound, with each frame's label, and its mask from a segmenter."""
    starts = [stretch.start for stretch in stretches]
    with open_video(path) as video, atomic_file(out) as file, av.open(file, "w", "mp4") as container:
        stream, last = container.add_stream("libx264", 30, {"preset": "veryfast"}), -1
        stream.codec_context.time_base = Fraction(1, 1000)
        frames = ((frame.time, frame.rgb(DRAWN_SIDE)) for frame in video.frames(rate=30))
        for block in in_blocks(frames, FRAMES_AT_ONCE):
            pictures = [picture for _, picture in block]
            if model.kind == "mask":
                pictures = list(map(_tinted, pictures, model.scores(Inputs.of(pictures))))
            for (time, _), picture in zip(block, pictures, strict=True):
                if last < 0:
                    stream.height, stream.width = (2 * math.ceil(side / 2) for side in picture.shape[:2])
                stretch = stretches[max(0, bisect_right(starts, time) - 1)]
                frame = av.VideoFrame.from_ndarray(_captioned(picture, stretch), "rgb24")
                frame.pts = last = max(last + 1, round(1000 * time))
                frame.time_base = stream.codec_context.time_base
                container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _tinted(picture: Picture, matte: NDArray[Any]) -> Picture:
    mask = mask_at(matte, picture.shape[1::-1])[..., None]
    return np.where(mask, picture // 2 + np.array(TINT, np.uint8) // 2, picture)


def _captioned(picture: Picture, stretch: Stretch) -> Picture:
    image, size = Image.fromarray(picture), max(12, len(picture) // 18)
    text = stretch.prediction + ("" if stretch.confidence is None else f"  {stretch.confidence:.0%}")
    font = ImageFont.load_default(size)
    ImageDraw.Draw(image).text(
        (size // 2, size // 2), text, "white", font, stroke_width=size // 8, stroke_fill="black"
    )
    return np.asarray(image)
