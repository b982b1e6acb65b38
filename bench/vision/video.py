"""The one video reader. It streams, so a video's length costs no memory."""

import math
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from bench.errors import UserError

VIDEO_SUFFIXES = (
    *(".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"),
    *(".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv"),
)
MOST_PIXELS = 4096 * 4096
MOST_THREADS = 4
"""Each decoding thread holds frames of its own."""
LUMA_FIRST = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12", "gray"}
SLACK_SECONDS = 0.5
"""How far short of its stated length a whole file may end."""
TS_PACKET_BYTES = (188, 192, 204)
UNINDEXED_LEAD_SECONDS = 15
"""A seek in an MPEG stream lands between key frames, and decoding starts at the next one."""


@dataclass(frozen=True)
class Display:
    """How stored pixels are to be shown."""

    pixel_aspect: Fraction
    transposed: bool
    row_step: int
    column_step: int


@dataclass(frozen=True)
class Frame:
    """A decoded frame. Converting it costs more than decoding it, so that waits until it is asked for."""

    time: float
    """Seconds from the start of the video."""
    _picture: av.VideoFrame
    _display: Display
    _converter: VideoReformatter

    def luma(self) -> NDArray[np.uint8]:
        """(H, W) brightness as stored: neither turned nor stretched, and mostly not even copied."""
        picture = self._picture
        if picture.format.name not in LUMA_FIRST:
            picture = self._converter.reformat(picture, format="gray")
        plane = picture.planes[0]
        return np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)[:, : plane.width]

    def rgb(self, longest_side: float = math.inf) -> NDArray[np.uint8]:
        """(H, W, 3) as a player shows it: upright, with square pixels."""
        display = self._display
        sides = float(self._picture.width * display.pixel_aspect), float(self._picture.height)
        width, height = (max(1, round(side * min(1, longest_side / max(sides)))) for side in sides)
        pixels = self._converter.reformat(self._picture, width, height, "rgb24").to_ndarray()
        if display.transposed:
            pixels = pixels.swapaxes(0, 1)
        return np.ascontiguousarray(pixels[:: display.row_step, :: display.column_step], np.uint8)


class Video:
    """An open file, good for one call of `frames`."""

    def __init__(self, path: Path, container: InputContainer) -> None:
        self.path = path
        self._container = container
        self._stream = _picture_stream(path, container)
        self._pixel_aspect = self._stream.sample_aspect_ratio or Fraction(1)
        decoder = self._stream.codec_context
        width, height = round(decoder.width * max(Fraction(1), self._pixel_aspect)), decoder.height
        if width * height > MOST_PIXELS:
            raise UserError(
                f"{path} is {width}×{height}, past the limit of {MOST_PIXELS:,} pixels a frame. "
                "Export it at 4K or less."
            )
        decoder.options = {"max_pixels": str(2 * MOST_PIXELS)}  # a stream may change size; rows are padded
        decoder.thread_type = "AUTO"
        decoder.thread_count = min(MOST_THREADS, (os.cpu_count() or 1) + 1)
        self._tick = float(self._stream.time_base or 0)
        self._origin = (self._stream.start_time or 0) * self._tick
        self.duration = self._stated_duration()
        """Seconds, or `None` where the file does not say."""
        self.stated_frames = self._stream.frames or (self.duration or 0) * float(
            self._stream.average_rate or 0
        )

    def frames(self, start: float = 0, end: float = math.inf, rate: float | None = None) -> Iterator[Frame]:
        """The frames from `start` until `end`: all of them, or at most about `rate` a second."""
        if rate and (self._stream.average_rate or 0) >= 2 * rate and self._container.format.name != "avi":
            # No other frame depends on these. AVI stores no display times, so there each frame must count.
            self._stream.codec_context.skip_frame = "NONREF"
        converter, display, last_slot = VideoReformatter(), None, -1
        for time, picture in self._pictures(start):
            if time >= end:
                return
            if time < start:
                continue
            if rate:
                slot = int((time - start) * rate + 0.02)  # timestamps are rounded
                if slot <= last_slot:
                    continue
                last_slot = slot
            display = display or _display(picture, self._pixel_aspect)
            yield Frame(time, picture, display, converter)

    def _stated_duration(self) -> float | None:
        stream, container = self._stream, self._container
        if container.format.name == "avi" and stream.frames:  # FFmpeg shrinks a cut AVI's duration to fit
            return stream.frames * self._tick
        if stream.duration:
            return stream.duration * self._tick
        return container.duration / av.time_base - self._origin if container.duration else None

    def _pictures(self, start: float) -> Iterator[tuple[float, av.VideoFrame]]:
        """Decoded frames with their times, from `start` or before. Raises where the file breaks off."""
        stream, container = self._stream, self._container
        time = reached = 0.0
        try:
            lead = UNINDEXED_LEAD_SECONDS if container.format.name in ("mpeg", "mpegts") else 0
            if start > lead and self.duration:
                container.seek(int((start - lead + self._origin) / self._tick), stream=stream)
            # Where only the whole file has a stated length, that may be the length of its sound.
            for packet in container.demux(stream) if stream.duration else container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None and packet.time_base:
                    packet_end = float((stamp + (packet.duration or 0)) * packet.time_base) - self._origin
                    reached = max(reached, packet_end)
                if packet.stream is not stream:
                    continue
                if packet.is_corrupt:
                    raise self._broken(reached)
                for picture in stream.decode(packet):
                    stamp = picture.dts if container.format.name == "avi" else picture.pts
                    if stamp is None:
                        time += 1 / float(stream.guessed_rate or 25)
                    else:
                        time = stamp * self._tick - self._origin
                    yield time, picture
        except av.FFmpegError as error:
            raise self._broken(reached) from error
        if self.duration and reached < self.duration - SLACK_SECONDS:
            raise self._broken(reached)
        # A transport stream states no length, but its packets have a fixed size.
        if container.format.name == "mpegts" and all(
            self.path.stat().st_size % size for size in TS_PACKET_BYTES
        ):
            raise self._broken(reached)

    def _broken(self, time: float) -> UserError:
        length = f" of {self.duration:.1f} s" if self.duration else ""
        return UserError(
            f"{self.path} is truncated or damaged: it breaks off at {time:.1f} s{length}. "
            "Copy it again from its source, or use only the part before that."
        )


@contextmanager
def open_video(path: Path) -> Iterator[Video]:
    """Raises a `UserError` that says why, if the file is no usable video."""
    # A playlist must not fetch addresses, and probing must not decode a huge frame.
    options = {"protocol_whitelist": "file", "max_pixels": str(2 * MOST_PIXELS)}
    try:
        container = av.open(f"file:{path}", options=options, metadata_errors="replace")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except av.FFmpegError as error:
        raise UserError(f"{path} {_why_unopened(path)}") from error
    with container:
        yield Video(path, container)


def _why_unopened(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(8)
    if not head:
        return "is empty. Copy it again from its source."
    if head[4:] == b"ftyp":
        return (
            "is truncated: its index is missing, as when a recording or a copy stops early. "
            "Copy it again from its source."
        )
    return "is not a video, or its start is damaged. Check that it plays."


def _picture_stream(path: Path, container: InputContainer) -> av.VideoStream:
    name = container.format.name
    if name in ("image2", "tty") or name.endswith("_pipe"):
        raise UserError(f"{path} is a picture or text, not a video.")
    streams = [
        stream for stream in container.streams.video if Disposition.attached_pic not in stream.disposition
    ]
    if not streams and container.streams.audio:
        raise UserError(f"{path} is audio only: it has no picture. Export it again with its video track.")
    if not streams:
        raise UserError(f"{path} is truncated or damaged: it has no tracks. Copy it again from its source.")
    if streams[0].codec_context is None:
        raise UserError(f"{path} is truncated, or has a codec that FFmpeg lacks. Export it again as H.264.")
    return streams[0]


def _display(picture: av.VideoFrame, pixel_aspect: Fraction) -> Display:
    """Phones store frames as the sensor saw them, with a matrix that turns or mirrors them."""
    matrix = picture.side_data.get("DISPLAYMATRIX")
    # The stored (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix)) if matrix else (1, 0, 0, 0, 1)
    transposed = abs(b) > abs(a)
    down, across = (b, c) if transposed else (d, a)
    return Display(pixel_aspect, transposed, -1 if down < 0 else 1, -1 if across < 0 else 1)


def duration_of(path: Path) -> float:
    """Seconds. A file that does not state its length, such as a browser's recording, is read through."""
    with open_video(path) as video:
        return video.duration or max((frame.time for frame in video.frames()), default=0)
