"""The frames of clips, or of joint recordings as the sensor's viewer draws them, as a source of pictures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.code_digest import code_digest
from bench.data.cache import Rows, spread_over
from bench.data.dataset import Source
from bench.data.images import resized
from bench.data.joints import NAMES, SIDES
from bench.data.joints.view import draw_frame, is_in_view
from bench.digest import value_digest
from bench.errors import UserError


def picture_of(sample: NDArray[Any], size: int) -> NDArray[np.uint8] | None:
    """A recording is shown by its middle frame. There is none for a sample of a user's own layout."""
    if sample.dtype == np.uint8:
        return resized(sample[len(sample) // 2] if sample.ndim == 4 else sample, size)
    return (
        draw_frame(sample[len(sample) // 2], size)
        if sample.shape[1:] == (len(SIDES) * len(NAMES), 3)
        else None
    )


class Frames:
    def __init__(self, whole: Source, recordings: Rows, size: int, step: int, at_most: int | None) -> None:
        self.recordings, self.size = recordings, size
        self.kept = [spread_over(len(recording), step, at_most) for recording in self.recordings]
        self.starts = np.cumsum([0, *map(len, self.kept)])
        self.digest = value_digest([whole.digest, code_digest([type(whole).__module__]), size, step, at_most])

    def __len__(self) -> int:
        return int(self.starts[-1])

    def indices_of(self, recording: int) -> NDArray[np.int64]:
        if (joints := self.recordings[recording]).ndim == 3 and not is_in_view(joints):
            raise UserError(
                "A recording lies wholly outside the sensor's view, so its pictures would be empty. "
                "Add preprocess=centred."
            )
        return np.arange(*self.starts[recording : recording + 2])

    def read(self, index: int, size: int | None) -> NDArray[np.uint8]:
        recording = int(np.searchsorted(self.starts, index, side="right")) - 1
        frame = self.recordings[recording][self.kept[recording][index - self.starts[recording]]]
        return draw_frame(frame, size or self.size) if frame.ndim == 2 else resized(frame, size)
