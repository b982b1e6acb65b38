"""Video files as clips. A clip's size does not grow with its video's length, size or frame rate."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bench.data.images import resized
from bench.errors import UserError
from bench.settings import Settings
from bench.vision.video import duration_of, open_video

LONGEST_SIDE = 384
MOST_FRAMES = 1_000_000


class VideoSettings(Settings):
    rate: float = Field(default=30, gt=0, le=240)
    """Frames a second to keep, at most."""
    most_frames: int = Field(default=150, ge=1, le=1000)
    """A longer video gives this many, spread over all of it."""


def checked_duration(path: Path) -> float:
    """Seconds. A video past the limit is refused before any of it is decoded."""
    with open_video(path) as video:
        if video.stated_frames > MOST_FRAMES:
            raise UserError(f"{path} is past the limit of {MOST_FRAMES:,} frames. Cut it into parts.")
    return video.duration or duration_of(path)


@dataclass(frozen=True)
class VideoFiles:
    root: Path
    names: tuple[str, ...]
    digest: str
    settings: VideoSettings

    def __len__(self) -> int:
        return len(self.names)

    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        """With no size, frames keep their shape, within `LONGEST_SIDE`."""
        path = self.root / self.names[index]
        rate = min(self.settings.rate, self.settings.most_frames / max(checked_duration(path), 1e-3))
        with open_video(path) as video:
            frames = [
                resized(frame.rgb(max(LONGEST_SIDE, size or 0)), size) for frame in video.frames(rate=rate)
            ]
        if not frames:
            raise UserError(f"{path} has no frames.")
        if len({frame.shape for frame in frames}) > 1:
            raise UserError(f"{path} changes its shape midway. Export it again at one size.")
        return np.stack(frames)
