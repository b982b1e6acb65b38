"""The two public sign-language sets that we take to be the LSO-DCNN paper's."""

from pathlib import PurePosixPath

from bench.data.dataset import Dataset, Part, Sample
from bench.data.images import ImageFiles
from bench.data.sets.download import Download
from bench.settings import Kind, Settings

# Each signer was photographed from 0 to 9. That, and these exceptions, are our inference.
SAME_SIGNER_AT = {4040, 4807, 5341}
NEW_SIGNER_AT = {4039, 4668, 4806, 4820, 5340}

BLOCKS: dict[Part, range] = {"train": range(1, 851), "val": range(901, 1051), "test": range(1101, 1501)}
"""Frame numbers. The 50 frames between two blocks are a gap."""


class SignDigits(Settings):
    """Laid out `Dataset/<digit>/IMG_<number>.JPG`."""

    download: Download

    def load(self, kind: Kind) -> Dataset:
        files = self.download.obtain()
        paths = map(PurePosixPath, files.names)
        shots = [(int(path.stem.removeprefix("IMG_")), path.parent.name) for path in paths]
        signer_of, signer = {}, 0
        for number, digit in sorted(shots):
            signer += number in NEW_SIGNER_AT or (digit == "0" and number not in SAME_SIGNER_AT)
            signer_of[number, digit] = f"{signer:03}"
        samples = (
            Sample(name, shot[1], signer_of[shot]) for name, shot in zip(files.names, shots, strict=True)
        )
        return Dataset(tuple(samples), ImageFiles(files.root, files.names, self.download.digest))


class SignGestures(Settings):
    """Laid out `Gesture Image Data/<class>/<frame>.jpg`. Each class is one continuous video."""

    download: Download

    def load(self, kind: Kind) -> Dataset:
        files = self.download.obtain()
        part_of = {f"{frame}.jpg": part for part, frames in BLOCKS.items() for frame in frames}
        samples = []
        for name in files.names:
            _, label, file = name.split("/")
            part = part_of.get(file)
            samples.append(Sample(name, label, f"{label}:{part or 'gap'}", part, in_gap=part is None))
        return Dataset(tuple(samples), ImageFiles(files.root, files.names, self.download.digest))
