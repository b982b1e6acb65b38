"""Kokul Thanikasalam's mudra photos, laid out `<Training|Testing>/<n>-<Class>/<Class>_<number>.jpg`."""

from pathlib import PurePosixPath

from bench.data.dataset import Dataset, Sample
from bench.data.images import ImageFiles
from bench.data.sets.download import Download
from bench.data.sets.photo_clips import PhotoClips
from bench.settings import Kind, Settings


class KokulMudras(Settings):
    download: Download

    def load(self, kind: Kind) -> Dataset:
        files = self.download.obtain()
        samples = tuple(_sample(name) for name in files.names)
        photos = ImageFiles(files.root, files.names, self.download.digest)
        if kind == "clip":
            return Dataset(samples, PhotoClips(photos), remark="photos under simulated camera motion")
        return Dataset(samples, photos)


def _sample(name: str) -> Sample:
    path = PurePosixPath(name)
    # That the number is the performer is our inference; the makers do not say so.
    label, _, performer = path.stem.rpartition("_")
    return Sample(name, label, performer, "test" if path.parts[0] == "Testing" else "train")
