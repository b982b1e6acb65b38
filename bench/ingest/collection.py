"""The output folder: a folder of images for each label, and their manifest."""

import filecmp
import math
import os
from collections.abc import Callable, Iterator
from dataclasses import astuple
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.digest import file_digest
from bench.errors import UserError
from bench.ingest.extraction import Choices, Shot, extract
from bench.ingest.manifest import Entry, Manifest
from bench.ingest.names import safe_name
from bench.ingest.segments import Segment

LONGEST_NAME_BYTES = 255
STEM_CHARACTERS = 40


class Collection:
    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise UserError(f"--out {folder} is a file. Name a folder.")
        self.folder = folder
        self.manifest = Manifest(folder)
        self._digests: dict[Path, str] = {}

    def add(self, segment: Segment, choices: Choices, on_progress: Callable[[float], None]) -> list[Entry]:
        """The new rows, or none if the segment is here already. A segment that fails leaves nothing."""
        label = safe_name(segment.label)
        if not 0 < len(label.encode()) <= LONGEST_NAME_BYTES:
            raise UserError(
                f"{segment.origin}{segment.video} needs a label of 1 to {LONGEST_NAME_BYTES} bytes, "
                "as it names a folder."
            )
        digest = self._digest(segment.video)
        if self._holds(segment, digest):
            return []
        self.folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=self.folder) as scratch:
            shots = extract(segment, choices, Path(scratch), on_progress)
            (self.folder / label).mkdir(exist_ok=True)
            entries = list(self._publish(shots, segment, label, digest))
        self.manifest.append(entries)
        return entries

    def _digest(self, video: Path) -> str:
        """A video is known by its bytes, whatever its name."""
        if video not in self._digests:
            try:
                self._digests[video] = f"sha256:{file_digest(video)[:16]}"
            except OSError as error:
                raise UserError(f"Cannot read {video}: {error.strerror}.") from error
        return self._digests[video]

    def _holds(self, segment: Segment, digest: str) -> bool:
        """Whether the segment is here. One that contradicts what is here is refused."""
        earlier = [entry for entry in self.manifest.of_video(digest) if segment.overlaps(*entry.span)]
        if not earlier:
            return False
        if any(
            entry.span == (segment.start, segment.end)
            and entry.label == safe_name(segment.label)
            and (not segment.performer or entry.group == safe_name(segment.performer))
            for entry in earlier
        ):
            return True
        first = earlier[0]
        raise UserError(
            f"{segment.origin}{segment.video} is in {self.manifest.path} already, with another label, "
            f"performer or times: {first.video} as '{first.label}'. "
            "Delete those rows and their images, or choose another --out."
        )

    def _publish(self, shots: list[Shot], segment: Segment, label: str, digest: str) -> Iterator[Entry]:
        source = self._source_name(segment.video, digest)
        for rank, shot in enumerate(shots, start=1):
            for file, box in shot.files.items():
                name = self._move(file, f"{label}/{source}-{shot.time:08.3f}s")
                left, top, right, bottom = map(str, astuple(box)) if box else ("",) * 4
                yield Entry(
                    path=name,
                    label=label,
                    group=safe_name(segment.performer) or source,
                    video=os.path.abspath(segment.video),
                    time=f"{shot.time:.3f}",
                    rank=str(rank),
                    sharpness=f"{shot.scores.sharpness:.3f}",
                    stillness=f"{shot.scores.stillness:.3f}",
                    novelty=f"{shot.scores.novelty:.3f}",
                    left=left,
                    top=top,
                    right=right,
                    bottom=bottom,
                    start=f"{segment.start:.3f}",
                    end="" if math.isinf(segment.end) else f"{segment.end:.3f}",
                    digest=digest,
                )

    def _source_name(self, video: Path, digest: str) -> str:
        """After the name that the video first came under, so that a renamed copy stays in its group."""
        earlier = self.manifest.of_video(digest)
        stem = (Path(earlier[0].video) if earlier else video).stem
        return safe_name(f"{stem[:STEM_CHARACTERS]}-{digest[-8:]}")

    def _move(self, file: Path, stem: str) -> str:
        """Give `file` the first name that is free, or that a stopped run left the same bytes under."""
        for number in count(1):
            name = f"{stem}.jpg" if number == 1 else f"{stem}-{number}.jpg"
            target = self.folder / name
            if not os.path.lexists(target):
                file.rename(target)
                break
            if target.is_file() and filecmp.cmp(file, target, shallow=False):
                break
        return name
