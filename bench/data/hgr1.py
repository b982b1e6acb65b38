"""HGR1: photos with skin masks, laid out `SPM_Data_Set/<sign>_P_hgr1_id<subject>_<n>.<jpg|bmp>`."""

from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from bench.data.dataset import Dataset, Sample
from bench.data.download import Download
from bench.data.images import ImageFiles
from bench.digest import value_digest
from bench.settings import Kind, Settings


class Hgr1(Settings):
    download: Download

    def load(self, kind: Kind) -> Dataset:
        files = self.download.obtain()
        photos = tuple(name for name in files.names if not name.endswith(".bmp"))
        paths = [PurePosixPath(name) for name in photos]
        masks = tuple(str(path.with_suffix(".bmp")) for path in paths)
        fields = [path.stem.split("_") for path in paths]
        samples = (
            Sample(name, sign, subject) for name, (sign, _, _, subject, _) in zip(photos, fields, strict=True)
        )
        return Dataset(
            tuple(samples),
            ImageFiles(files.root, photos, self.download.digest),
            BlackIsSkin(ImageFiles(files.root, masks, self.download.digest)),
        )


@dataclass(frozen=True)
class BlackIsSkin:
    pictures: ImageFiles

    @property
    def digest(self) -> str:
        return value_digest([self.pictures.digest, "masks"])

    def __len__(self) -> int:
        return len(self.pictures)

    def read(self, index: int, size: int | None) -> NDArray[np.bool_]:
        """At another size, a pixel is skin if most of its area is."""
        return self.pictures.read(index, size)[..., 0] < 128
