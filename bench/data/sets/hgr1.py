"""HGR1: photos with skin masks, laid out `SPM_Data_Set/<sign>_P_hgr1_id<subject>_<n>.<jpg|bmp>`."""

from pathlib import PurePosixPath

from bench.data.dataset import Dataset, Sample
from bench.data.images import ImageFiles
from bench.data.masks import MaskFiles
from bench.data.sets.download import Download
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
            MaskFiles(files.root, masks, value_digest([self.download.digest, "masks"]), hand="dark"),
        )
