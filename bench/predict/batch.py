"""Predict on files and folders, and write what comes of it. A bad file stops no other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from PIL import Image

from bench.atomic import atomic_file
from bench.console import progress_bar
from bench.data.files import names_below
from bench.digest import value_digest
from bench.errors import UserError
from bench.predict.model import Model, Result
from bench.predict.reading import is_video
from bench.predict.timelines import annotate, timeline


@dataclass(frozen=True)
class Row:
    id: str
    prediction: str
    """A class, or the path of a mask."""
    confidence: float | None
    start: float | None = None
    end: float | None = None


@dataclass
class Batch:
    model: Model
    out: Path
    """For masks and annotated videos."""
    window: float | None
    annotates: bool
    problems: list[str] = field(default_factory=list)
    written: set[Path] = field(default_factory=set)

    def rows(self, given: Sequence[Path]) -> Iterator[Row]:
        files = self._files(given)
        stills = {name: path for name, path in files.items() if not is_video(path)}
        with progress_bar() as bar:
            results = self.model.attempts(list(stills.values()))
            for name, path in bar.track(files.items(), description="Predicting"):
                if name not in stills:
                    yield from self._of_video(name, path)
                elif isinstance(result := next(results), UserError):
                    self.problems.append(str(result))
                else:
                    yield Row(name, self._answer(name, result), result.confidence)

    def _files(self, given: Sequence[Path]) -> dict[str, Path]:
        """By id. Where just one folder is given, that is the path inside it, as in a run's split.csv."""
        files, out = dict[str, Path](), self.out.resolve()
        for path in given:
            if path.is_dir():
                ours = (
                    f"{out.relative_to(path.resolve()).as_posix()}/"
                    if out.is_relative_to(path.resolve())
                    else "/"
                )
                names = [
                    name
                    for name in names_below(path, on_error=lambda error: self.problems.append(str(error)))
                    if self.model.reader.takes(path, name) and not name.startswith(ours)
                ]
                if not names:
                    self.problems.append(
                        f"{path} holds no file of these types: {' '.join(self.model.reader.suffixes)}"
                    )
                files |= {
                    name if len(given) == 1 else (path / name).as_posix(): path / name for name in names
                }
            elif path.is_file():
                files[path.as_posix()] = path
            else:
                self.problems.append(f"There is no file or folder {path}.")
        return files

    def _answer(self, name: str, result: Result) -> str:
        if result.mask is None:
            return result.prediction
        with atomic_file(path := self._place(name, "mask.png")) as file:
            Image.fromarray(result.mask).save(file, "PNG")
        return str(path)

    def _of_video(self, name: str, path: Path) -> list[Row]:
        self.model.open()  # a model that cannot be opened is no fault of the video's
        try:
            stretches = timeline(self.model, path, self.window)
            if self.annotates:
                annotate(self.model, path, stretches, self._place(name, "annotated.mp4"))
        except UserError as error:
            self.problems.append(str(error))
            return []
        return [Row(name, one.prediction, one.confidence, one.start, one.end) for one in stretches]

    def _place(self, name: str, ending: str) -> Path:
        """Inside `out`, and under a name that no input and no other output has."""
        path = PurePosixPath(name)
        folders = () if path.is_absolute() or ".." in path.parts or ":" in name else path.parent.parts
        place = self.out.joinpath(*folders, f"{path.stem}.{ending}")
        if place in self.written:
            place = place.with_name(f"{path.stem}-{value_digest(name)[:6]}.{ending}")
        self.written.add(place)
        return place
