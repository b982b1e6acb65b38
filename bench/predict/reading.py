"""A file, read as the run read its own."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from bench.data.dataset import Source
from bench.data.images import IMAGE_SUFFIXES, ImageFiles, is_picture
from bench.data.joints.tables import JointFiles, JointSettings
from bench.data.own.listing import SUFFIXES
from bench.data.sets.guinevere import LeapFiles
from bench.data.sets.photo_clips import PhotoClips
from bench.data.videos import VideoFiles, VideoSettings
from bench.errors import UserError
from bench.settings import Kind
from bench.vision.video import VIDEO_SUFFIXES


@dataclass(frozen=True)
class Reader:
    kind: Kind
    video: VideoSettings
    joints: JointSettings
    films_photos: bool
    """Whether the run's clips were made from photos."""

    @classmethod
    def of_run(cls, folder: Path, kind: Kind) -> "Reader":
        data = yaml.safe_load((folder / "config.yaml").read_bytes())["data"]
        video, joints = VideoSettings(**data.get("video", {})), JointSettings(**data.get("joints", {}))
        return cls(kind, video, joints, films_photos=data["_target_"].endswith(".KokulMudras"))

    @property
    def suffixes(self) -> tuple[str, ...]:
        if self.kind == "joints":
            return (*SUFFIXES["joints"], ".json")
        return (
            VIDEO_SUFFIXES
            if self.kind == "clip" and not self.films_photos
            else IMAGE_SUFFIXES + VIDEO_SUFFIXES
        )

    def takes(self, folder: Path, name: str) -> bool:
        return name.lower().endswith(self.suffixes) or (
            self.kind in ("image", "mask") and is_picture(folder, name)
        )

    def recording(self, path: Path) -> Source:
        """Nothing of it is cached, so it needs no digest."""
        place, suffix = (path.parent, (path.name,), ""), path.suffix.lower()
        if self.kind == "joints" and suffix not in self.suffixes:
            raise UserError(f"{path}: this model takes joint CSVs.")
        if self.kind == "joints":
            return LeapFiles(*place) if suffix == ".json" else JointFiles(*place, self.joints)
        if self.films_photos and suffix in IMAGE_SUFFIXES:
            return PhotoClips(ImageFiles(*place))
        return VideoFiles(*place, self.video)


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES
