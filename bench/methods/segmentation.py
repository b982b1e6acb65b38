"""Methods that give the mask of the hand: a trained network, and blur + Otsu as the floor."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from torch import nn

from bench.augment.policy import Augmentation
from bench.cores import cores
from bench.data.cache import Rows
from bench.errors import UserError
from bench.methods.base import Examples, FitReport, Inputs, LearnsNothing, Method
from bench.methods.settings import Device, SegmenterSettings, Setup
from bench.methods.trained import TrainedMethod, shown_batch
from bench.training.batches import Arrays, BatchesInOrder, FromPixels
from bench.training.objectives import Overlap
from bench.vision.hands import Box, boxes_in_mask, hand_matte


class Segmenter(TrainedMethod):
    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        super().__init__(setup, device, SegmenterSettings(**arguments).network)

    def fit(self, train: Examples, val: Examples) -> FitReport:
        augment = self.augmentation.build()
        if not isinstance(augment, Augmentation):
            raise UserError("To move masks too, a policy must subclass bench.augment.policy.Augmentation.")
        self._start_network()
        photos, masks = self._pairs(train)

        def view(position: int, rng: np.random.Generator) -> Arrays:
            photo, mask = augment.with_masks(photos[position][None], masks[position][None], rng)
            return self._squeezed(photo[0]), self._squeezed(mask[0])

        def draw(block: NDArray[np.int64], epoch: int, rng: np.random.Generator) -> Arrays:
            # A generator for each sample lets threads draw them, which is what keeps a GPU fed.
            return tuple(map(np.stack, zip(*pool.map(view, block, rng.spawn(len(block))), strict=True)))

        batches = self._batches(len(photos), draw)
        checked = [rows.select(self._checked(len(rows), batches)) for rows in self._pairs(val)]
        validation = BatchesInOrder(
            len(checked[0]),
            batches.batch_size,
            lambda block: tuple(self._stacked(rows, block) for rows in checked),
        )
        with ThreadPoolExecutor(cores()) as pool:
            report = self._train(nn.Sequential(FromPixels(), self.network), Overlap(), batches, validation)
            shown, shown_masks = next(batches.epoch(0))
        report.exhibits.update(shown_batch(shown), trained_on_masks=shown_masks.numpy())
        return report

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        photos, trained = inputs.arrays(self.sizes.image_size), nn.Sequential(FromPixels(), self.network)
        for logits in self._logits(trained, len(photos), lambda block: (self._stacked(photos, block),)):
            yield from logits.sigmoid().numpy()

    def _pairs(self, examples: Examples) -> tuple[Rows, Rows]:
        assert examples.masks is not None
        return examples.inputs.arrays(self.sizes.image_size), examples.masks.arrays(self.sizes.image_size)

    def _stacked(self, rows: Rows, block: range) -> NDArray[Any]:
        return np.stack([self._squeezed(rows[position]) for position in block])

    def _squeezed(self, square: NDArray[Any]) -> NDArray[Any]:
        """A photo or a mask at the budget's height."""
        if self.sizes.image_height is None:
            return square
        interpolation = cv2.INTER_NEAREST_EXACT if square.dtype == bool else cv2.INTER_AREA
        size = len(square), self.sizes.image_height
        return np.asarray(cv2.resize(square.view(np.uint8), size, interpolation=interpolation)).view(
            square.dtype
        )


class Threshold(LearnsNothing, Method):
    """The blur and threshold that `ingest` uses."""

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        return map(hand_matte, inputs.arrays(self.setup.required_sizes().image_size))


def boxes_by(segmenter: Method, image: NDArray[np.uint8], limit: int) -> list[Box]:
    """As `bench.vision.hands.hand_boxes`, by a fitted segmenter."""
    [matte] = segmenter.predict(Inputs.of([image]))
    return boxes_in_mask(np.asarray(matte, np.float32), image, limit)
