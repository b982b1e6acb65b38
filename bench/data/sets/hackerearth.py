"""HackerEarth's dance-form pictures, laid out `dataset/<train|test>/<number>.jpg`."""

from bisect import bisect_left
from pathlib import PurePosixPath

from bench.data.dataset import Dataset, Sample
from bench.data.duplicates import first_copies
from bench.data.images import ImageFiles
from bench.data.sets.download import Download
from bench.settings import Kind, Settings

# Only `train/` has published labels. That file numbers run by class is our inference; it fits all of those.
LAST_NUMBERS = {
    67: "Kathak",
    112: "Manipuri",
    177: "Bharatanatyam",
    243: "Kathakali",
    312: "Mohiniyattam",
    372: "Sattriya",
    443: "Kuchipudi",
    520: "Odissi",
}


class HackerEarthDance(Settings):
    download: Download

    def load(self, kind: Kind) -> Dataset:
        files = self.download.obtain()
        source = ImageFiles(files.root, files.names, self.download.digest)
        samples = (
            Sample(name, dance_form(name), group=files.names[first])
            for name, first in zip(files.names, first_copies(source), strict=True)
        )
        return Dataset(tuple(samples), source)


def dance_form(name: str) -> str:
    ends = list(LAST_NUMBERS)
    return LAST_NUMBERS[ends[bisect_left(ends, int(PurePosixPath(name).stem))]]
