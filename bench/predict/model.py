"""A run's fitted model, with its preprocessing, class names and calibration."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from bench.data.images import as_rgb, mask_at, read_image, resized, upright_size
from bench.data.inputs import Inputs
from bench.data.streams import ahead, in_blocks
from bench.errors import UserError
from bench.evaluation.calibration import are_probabilities
from bench.evaluation.predictions import UNKNOWN
from bench.experiment.fitted import run_at
from bench.experiment.record import FitRecord
from bench.methods.base import Method
from bench.methods.settings import Device
from bench.methods.stored import load_method, read_blueprint
from bench.predict.reading import Reader, is_video
from bench.settings import SCHEMAS

Picture = NDArray[np.uint8]

BYTES_READ_AHEAD = 200_000_000
WHOLE_PHOTOS_AT_ONCE = 8
PICTURES_AT_ONCE = 128


@dataclass(frozen=True)
class Result:
    prediction: str
    """The class. A segmenter has none."""
    confidence: float | None = None
    """`None` for a mask, and for distances that no validation data was there to calibrate."""
    probabilities: dict[str, float] = field(default_factory=dict)
    mask: NDArray[np.bool_] | None = None
    """(H, W), at the upright picture's own size."""


class Model:
    """Of several folds, it is their mean. Weights are read on first use, or by `open`."""

    def __init__(
        self,
        run: Path | str,
        *,
        fold: int | None = None,
        action: str | None = None,
        device: Device = "auto",
        trust_code: bool = False,
    ) -> None:
        self.folder, self.device, self.trust_code = Path(run).expanduser(), device, trust_code
        self.record = run_at(self.folder)
        self.fits = _chosen(self.record.fits, fold, action)
        blueprint = read_blueprint(self.folder / self.fits[0].folder)
        self.setup, self.classes, self.kind = blueprint.setup, blueprint.setup.classes, blueprint.setup.kind
        self.reader = Reader.of_run(self.folder, self.kind)
        reads_one_size = blueprint.method.target in SCHEMAS and not self.setup.preprocess
        self.size = self.setup.sizes.image_size if self.setup.sizes and reads_one_size else None
        """At which pictures are read, or `None` for their own."""
        self._methods: dict[str, Method] = {}

    @property
    def is_calibrated(self) -> bool:
        return all(fit.calibration for fit in self.fits)

    def open(self) -> list[Method]:
        return [self._method(fit) for fit in self.fits]

    def predict(self, sample: str | PathLike[str] | Picture | Image.Image) -> Result:
        """A file; or a picture, as a PIL image or as (H, W, 3) uint8 RGB."""
        if isinstance(sample, np.ndarray | Image.Image):
            pixels = self._checked(sample)
            return self._of_pictures([(resized(pixels, self.size), pixels.shape[1::-1])])[0]
        return self.predict_all([sample])[0]

    def predict_all(self, paths: Iterable[str | PathLike[str]]) -> list[Result]:
        """Much faster than one at a time."""
        results = []
        for result in self.attempts([Path(path) for path in paths]):
            if isinstance(result, UserError):
                raise result
            results.append(result)
        return results

    def attempts(self, paths: Sequence[Path]) -> Iterator[Result | UserError]:
        """For each file in order, its result or what is wrong with it."""
        if self.kind in ("clip", "joints"):
            self.open()
            yield from map(self._of_recording, paths)
            return
        at_once = PICTURES_AT_ONCE if self.size and self.kind == "image" else WHOLE_PHOTOS_AT_ONCE
        window = max(at_once, BYTES_READ_AHEAD // (3 * self.size**2) if self.size else 0)
        read = ahead(self._read, paths, window)  # it goes on while torch is imported
        self.open()
        for block in in_blocks(read, at_once):
            results = iter(self._of_pictures([one for one in block if not isinstance(one, UserError)]))
            yield from (one if isinstance(one, UserError) else next(results) for one in block)

    def scores(self, inputs: Inputs, path: Path | None = None) -> Iterator[NDArray[Any]]:
        """For each sample, the classes' calibrated probabilities, or its mask in 0..1."""
        fits = self._fits_for(path)
        for answers in zip(*(self._method(fit).predict(inputs) for fit in fits), strict=True):
            yield np.mean([_calibrated(fit, own) for fit, own in zip(fits, answers, strict=True)], axis=0)

    def result_of(self, scores: NDArray[Any]) -> Result:
        best = int(scores.argmax())
        if not are_probabilities(scores):
            return Result(self.classes[best])
        probabilities = dict(zip(self.classes, scores.tolist(), strict=True))
        return Result(self.classes[best], float(scores[best]), probabilities)

    def _method(self, fit: FitRecord) -> Method:
        if fit.folder not in self._methods:
            folder = self.folder / fit.folder
            self._methods[fit.folder] = load_method(folder, device=self.device, trust_code=self.trust_code)
        return self._methods[fit.folder]

    def _fits_for(self, path: Path | None) -> list[FitRecord]:
        """Where there is a model for each action, a file's folders name its action."""
        actions = {fit.subset for fit in self.fits}
        if len(actions) == 1:
            return self.fits
        action = (
            next((part for part in path.absolute().parts[-2::-1] if part in actions), None) if path else None
        )
        if action is None:
            raise UserError(
                f"{path or self.folder}: there is a model for each action. Put the file in a folder "
                f"named after its action, or give --action: {', '.join(sorted(actions))}."
            )
        return [fit for fit in self.fits if fit.subset == action]

    def _checked(self, picture: Picture | Image.Image) -> Picture:
        pixels = as_rgb(ImageOps.exif_transpose(picture)) if isinstance(picture, Image.Image) else picture
        if self.kind not in ("image", "mask"):
            raise UserError("This model takes recordings, as files.")
        if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] != 3 or not pixels.size:
            raise UserError(
                f"A picture must be (H, W, 3) uint8 RGB, and this is {pixels.shape} {pixels.dtype}."
            )
        return pixels

    def _read(self, path: Path) -> tuple[Picture, Sequence[int]] | UserError:
        if is_video(path):
            return UserError(f"{path} is a video. Use bench.predict.timelines.timeline(model, path).")
        try:
            return read_image(path, self.size), upright_size(path) if self.kind == "mask" else ()
        except UserError as error:
            return error

    def _of_pictures(self, read: Sequence[tuple[Picture, Sequence[int]]]) -> list[Result]:
        """Each picture comes with its own width and height."""
        answers = self.scores(Inputs.of([picture for picture, _ in read])) if read else ()
        if self.kind == "mask":
            return [
                Result("", mask=mask_at(matte, size)) for matte, (_, size) in zip(answers, read, strict=True)
            ]
        return list(map(self.result_of, answers))

    def _of_recording(self, path: Path) -> Result | UserError:
        try:
            inputs, fit = Inputs.new(self.reader.recording(path)), self._fits_for(path)[0]
            if "reject_below" not in fit.details:
                return self.result_of(next(self.scores(inputs, path)))
            [scores] = self._method(fit).predict(inputs)
        except (UserError, OSError) as error:
            return (
                error if isinstance(error, UserError) else UserError(f"Cannot read {path}: {error.strerror}.")
            )
        is_stranger = float(f"{scores.max():.6g}") < fit.details["reject_below"]
        return Result(UNKNOWN) if is_stranger else self.result_of(_calibrated(fit, scores))


def _calibrated(fit: FitRecord, scores: NDArray[Any]) -> NDArray[Any]:
    return fit.calibration.probabilities(scores) if fit.calibration else scores


def _chosen(fits: Sequence[FitRecord], fold: int | None, action: str | None) -> list[FitRecord]:
    chosen = [fit for fit in fits if fold in (None, fit.fold) and action in (None, fit.subset)]
    folds = ", ".join(map(str, sorted({fit.fold for fit in fits})))
    if not chosen:
        actions = ", ".join(sorted({fit.subset for fit in fits})) or "none"
        raise UserError(f"The run has no such model. Its folds: {folds}. Its actions: {actions}.")
    if len(chosen) > 1 and "stranger" in chosen[0].details:
        raise UserError(
            f"Each of this run's models leaves out another person. Choose one with --fold: {folds}."
        )
    return chosen
