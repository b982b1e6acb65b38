"""Small videos for tests."""

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

RATE = 10
SKIN = (190, 120, 90)


def scene(x, y=40):
    """A patch of skin on a grey wall, 160×96."""
    return cv2.circle(np.full((96, 160, 3), 150, np.uint8), (x, y), 14, SKIN, -1)


def moving(seconds=3, y=40):
    return [scene(20 + 120 * index // (seconds * RATE), y) for index in range(seconds * RATE)]


def film(path, images=None, times=None, codec="libx264", options=None, prepare=None, sound=0):
    images = moving() if images is None else images
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with av.open(f"file:{path}", "w", options=options) as container:
        stream = container.add_stream(codec, rate=RATE, options={"g": "10", "crf": "12"})
        stream.height, stream.width = images[0].shape[:2]
        if prepare:
            prepare(stream)
        if sound:
            add_silence(container, sound)
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, format="rgb24")
            frame.pts, frame.time_base = round(times[index] * RATE) if times else index, Fraction(1, RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return Path(path)


def add_silence(container, seconds):
    stream = container.add_stream("aac", rate=8000, layout="mono")
    frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * seconds), np.float32), "fltp", "mono")
    frame.sample_rate, frame.pts = 8000, 0
    container.mux([*stream.encode(frame), *stream.encode()])
