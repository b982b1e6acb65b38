"""The loaders of a user's own photos, masks, videos or joint recordings: a folder, or a table."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from bench.console import counted
from bench.data.dataset import Dataset, Source
from bench.data.files import content_digest
from bench.data.images import ImageFiles
from bench.data.joints.tables import JointFiles, JointSettings
from bench.data.masks import MaskFiles, Shade, shade_of_the_hand
from bench.data.own.grouping import group_by_pattern
from bench.data.own.inspection import Inspection, inspect
from bench.data.own.layouts import list_folder
from bench.data.own.listing import NOUNS, Item, Listing, Problem
from bench.data.own.sheets import list_table
from bench.data.videos import VideoFiles, VideoSettings
from bench.digest import value_digest
from bench.errors import UserError
from bench.settings import Kind, Settings

CHAINS_CUT = "video frames, split in blocks"


class OwnFiles(Settings):
    path: str = Field(min_length=1)
    group_pattern: str | None = None
    leave_out: bool = False
    """Whether to go on without the files that would stop a run."""
    least_groups: int = Field(default=3, ge=1)
    """That a class needs."""
    hand: Shade | Literal["auto"] = "auto"
    """In a mask."""
    video: VideoSettings = VideoSettings()
    joints: JointSettings = JointSettings()

    @field_validator("group_pattern")
    @classmethod
    def _is_a_pattern(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise ValueError(f"'{pattern}' is not a regular expression: {error}.") from error
        return pattern

    @abstractmethod
    def listing(self, kind: Kind) -> Listing: ...

    def load(self, kind: Kind) -> Dataset:
        listing = self.listing(kind)
        self._check_classes(listing.items, kind, listing.problems[:1])
        inspection = self.inspection(listing, kind)
        if inspection.problems and not self.leave_out:
            raise UserError(self._refusal(inspection.problems))
        self._check_classes(inspection.kept, kind, inspection.problems)
        source, masks = self.oriented(listing, inspection.kept)
        left_out = inspection.left_out
        remarks = [CHAINS_CUT] * inspection.has_cut_chains
        remarks += [f"{counted(sum(left_out.values()), 'file')} left out"] * bool(left_out)
        return Dataset(
            tuple(inspection.samples),
            source,
            masks,
            remark="; ".join(remarks),
            kind=listing.kind,
            left_out=left_out,
        )

    def inspection(self, listing: Listing, asked: Kind) -> Inspection:
        if self.group_pattern:
            pattern = re.compile(self.group_pattern, re.IGNORECASE)
            listing = replace(listing, items=[group_by_pattern(item, pattern) for item in listing.items])
        # People are enrolled on one half of their recordings, and tested on the other.
        return inspect(
            listing, self._opened, min(2, self.least_groups) if asked == "joints" else self.least_groups
        )

    def oriented(self, listing: Listing, items: Sequence[Item]) -> tuple[Source, MaskFiles | None]:
        """Of files that can be read, with masks that are true on the hand."""
        source, masks = self._opened(listing, items)
        if masks is None:
            return source, None
        hand = (
            shade_of_the_hand([masks.root / name for name in masks.names])
            if self.hand == "auto"
            else self.hand
        )
        return source, replace(masks, hand=hand, digest=value_digest([masks.digest, hand]))

    def _opened(self, listing: Listing, items: Sequence[Item]) -> tuple[Source, MaskFiles | None]:
        root, names = listing.root, tuple(item.name for item in items)
        digest = content_digest(root, names)
        if listing.kind == "joints":
            return JointFiles(
                root, names, value_digest([digest, self.joints.model_dump()]), self.joints
            ), None
        if listing.kind == "clip":
            return VideoFiles(root, names, value_digest([digest, self.video.model_dump()]), self.video), None
        masks = tuple(item.mask for item in items if item.mask)
        paired = (
            MaskFiles(root, masks, value_digest([content_digest(root, masks), masks]), "light")
            if masks
            else None
        )
        return ImageFiles(root, names, digest), paired

    def _check_classes(self, items: Sequence[Item], kind: Kind, problems: Sequence[Problem] = ()) -> None:
        classes = sorted({item.label for item in items} - {""})
        if len(classes) < (1 if kind == "mask" else 2):
            needs = "images with masks" if kind == "mask" else f"{NOUNS[kind]} of at least two classes"
            lines = [f"{self.path} needs {needs}, and has: {', '.join(classes) or 'none'}."]
            raise UserError("\n".join([*lines, *(problem.text for problem in problems)]))

    def _refusal(self, problems: Sequence[Problem]) -> str:
        files = len({name for problem in problems for name in problem.names})
        return "\n".join(
            [
                f"Nothing was trained, as {self.path} has {counted(len(problems), 'problem')}:",
                *(f"  {problem.fault}: {problem.text}" for problem in problems),
                f"Mend that, or add data.leave_out=true to go on without {counted(files, 'file')}.",
            ]
        )


class Folder(OwnFiles):
    def listing(self, kind: Kind) -> Listing:
        return list_folder(Path(self.path), kind)


class Table(OwnFiles):
    root: str | None = None
    """What the table's paths start from."""

    def listing(self, kind: Kind) -> Listing:
        return list_table(Path(self.path), Path(self.root) if self.root else None, kind)
