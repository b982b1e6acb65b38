"""What every data set is: samples, and sources that can read them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol

from numpy.typing import NDArray

from bench.settings import Kind

Part = Literal["train", "val", "test"]


@dataclass(frozen=True)
class Sample:
    id: str
    """Its path inside the data set."""
    label: str
    group: str
    """The performer, video or cluster of near-duplicates that must stay on one side of a split."""
    supplied_part: Part | None = None
    subset: str = ""
    """A part of the task that is scored apart, such as the action when the label is the person."""
    in_gap: bool = False
    """Between two blocks of one video. A protocol that keeps groups apart leaves it out."""


class Source(Protocol):
    """One array for each sample of a data set, in the samples' order."""

    @property
    def digest(self) -> str:
        """Changes whenever the content does."""

    def __len__(self) -> int: ...

    def read(self, index: int, size: int | None) -> NDArray[Any]:
        """A sample with pictures at `size` × `size`, or at their own size for `None`.

        An image is (H, W, 3) uint8 RGB, a mask (H, W) bool, a clip (T, H, W, 3) uint8 RGB, and a joint
        sequence (T, joints, 3) float32, as `bench.data.joints` lays it out. Shapes may differ from sample
        to sample.
        """


@dataclass(frozen=True)
class Dataset:
    samples: tuple[Sample, ...]
    inputs: Source
    masks: Source | None = None
    synthetic: bool = False
    remark: str = ""
    """A few words that stand beside its name, where real data is not as it was recorded."""
    kind: Kind | None = None
    """Where that is not the kind that was asked for: a folder may hold videos in place of joints."""
    left_out: dict[str, int] = field(default_factory=dict)
    """Files, by what was wrong with them."""
    absent_classes: tuple[str, ...] = ()
    """That it has no sample of, but a model fitted elsewhere may answer."""

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(sorted({sample.label for sample in self.samples}.union(self.absent_classes)))


class Loader(Protocol):
    """The `_target_` of a data config."""

    def load(self, kind: Kind) -> Dataset: ...
