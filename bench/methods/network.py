"""An image classifier that is trained by gradient descent, whole or in its last layers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import nn

from bench.data.cache import Rows
from bench.methods.base import Examples, FitReport, Inputs
from bench.methods.frozen_features import FrozenFeatures
from bench.methods.settings import Device, NetworkSettings, Setup
from bench.methods.trained import TrainedMethod, shown_batch
from bench.networks.frozen import UncuttableError
from bench.training.batches import BatchesInOrder, FromPixels, LabelledRows
from bench.training.inspection import head_inputs
from bench.training.objectives import CrossEntropy

MOST_BYTES_OF_FEATURES = 8e9
MOST_FEATURE_ROWS = 40


class NetworkMethod(TrainedMethod):
    frozen: FrozenFeatures | None = None

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        self.settings = NetworkSettings(**arguments)
        super().__init__(setup, device, self.settings.network)

    def fit(self, train: Examples, val: Examples) -> FitReport:
        self._start_network()
        self.frozen = self._frozen_features(len(train.inputs), len(val.inputs))
        pictures, fed = self._training_rows(train)
        batches = self._batches(len(train.inputs), fed)
        checked = self._checked(len(val.inputs), batches)
        (trained, rows), labels = self._trained_part(val.inputs.select(checked)), val.labels[checked]
        validation = BatchesInOrder(
            len(rows), batches.batch_size, lambda block: (rows.stack(block), labels[block])
        )
        report = self._train(trained, CrossEntropy(self.settings.label_smoothing), batches, validation)
        if self.frozen:
            report.details.update(frozen_views=fed.views, frozen_features_computed=self.frozen.computed)
        report.exhibits.update(shown_batch(*next(replace(batches, draw=pictures).epoch(0))))
        report.exhibits.update(self._example_features(val))
        return report

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        """Class probabilities."""
        trained, rows = self._trained_part(inputs)
        batches = self._logits(trained, len(rows), lambda block: (rows.stack(block),))
        return [scores for logits in batches for scores in logits.softmax(dim=1).numpy()]

    def _frozen_features(self, training_samples: int, validation_samples: int) -> FrozenFeatures | None:
        """`None` where the frozen layers are to run at every step, which is slower, and as right."""
        views = self.sizes.frozen_views
        if views is None or all(weight.requires_grad for weight in self.network.parameters()):
            return None
        try:
            frozen = FrozenFeatures(self.network, self.sizes.image_size, self.torch_device)
        except UncuttableError:
            return None
        stored = (views + 1) * training_samples + validation_samples
        return frozen if 4 * frozen.prefix.width * stored <= MOST_BYTES_OF_FEATURES else None

    def _training_rows(self, train: Examples) -> tuple[LabelledRows, LabelledRows]:
        """As pictures, and as the trained part of the network takes them."""
        inputs, size = train.inputs.preprocessed(self.setup.preprocess), self.sizes.image_size
        pictures = LabelledRows(inputs.arrays(size), train.labels, self.augmentation.build())
        if self.frozen is None or self.sizes.frozen_views is None:
            return pictures, pictures
        augments = self.augmentation.name != "none"
        if augments:
            batches = self._batches(len(inputs), pictures)
            epochs = -(-self._steps(batches) // batches.per_epoch)
            inputs = inputs.copies(self.augmentation, min(self.sizes.frozen_views, epochs))
        # Unaugmented pictures are predicted on later, so their features are kept in float32.
        features = self.frozen.of(inputs, self.bf16 and augments)
        return LabelledRows(inputs.arrays(size), train.labels), LabelledRows(features, train.labels)

    def _trained_part(self, inputs: Inputs) -> tuple[nn.Module, Rows]:
        """The network from pixels on, or from its stored frozen features on, and what to feed it."""
        inputs = inputs.preprocessed(self.setup.preprocess)
        if self.frozen and inputs.recurring:
            return self.frozen.rest, self.frozen.of(inputs)
        return nn.Sequential(FromPixels(), self.network), inputs.arrays(self.sizes.image_size)

    def _example_features(self, val: Examples) -> dict[str, NDArray[Any]]:
        labels, first_of_each = (
            found[:MOST_FEATURE_ROWS] for found in np.unique(val.labels, return_index=True)
        )
        features = head_inputs(self.network, lambda: self.predict(val.inputs.select(first_of_each)))
        return {} if features is None else {"features": features, "feature_labels": labels}
