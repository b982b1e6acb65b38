"""An image classifier that is trained by gradient descent, whole or in its last layers."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from bench.data.cache import Rows, evenly_spaced, in_order
from bench.errors import UserError
from bench.methods.base import Examples, FitReport, Inputs, Method
from bench.methods.batches import FromPixels, TrainingBatches, ValidationBatches
from bench.methods.frozen_features import FrozenFeatures
from bench.methods.hardware import choose_device, device_name, keep_freed_memory, trains_in_bf16
from bench.methods.inspection import WeightWatch, first_filters, head_inputs
from bench.methods.settings import Device, NetworkSettings, Setup, Sizes
from bench.methods.weights import build_network, load_network, save_network
from bench.networks.frozen import UncuttableError

MOST_BYTES_OF_FEATURES = 8e9
LEAST_VALIDATION_SAMPLES = 512
MOST_FEATURE_ROWS = 40


class NetworkMethod(Method):
    network: nn.Module
    frozen: FrozenFeatures | None = None

    def __init__(self, setup: Setup, device: Device, **arguments: Any) -> None:
        super().__init__(setup, device)
        if setup.sizes is None or setup.augmentation is None or setup.optimizer is None:
            raise UserError("A network needs model.uses=[augmentation,optimizer,budget].")
        self.sizes, self.augmentation, self.optimizer = setup.sizes, setup.augmentation, setup.optimizer
        self.settings = NetworkSettings(**arguments)
        self.torch_device = choose_device(device)
        keep_freed_memory()

    def fit(self, train: Examples, val: Examples) -> FitReport:
        # Lightning takes seconds to import, and a loaded model does not need it.
        from lightning.pytorch import seed_everything

        from bench.methods.training import Training, run_training

        seed_everything(self.setup.seed, verbose=False)
        self.network = build_network(self.settings.network, len(self.setup.classes), self.sizes.image_size)
        bf16 = trains_in_bf16(self.setup.precision, self.torch_device)
        batch_size = min(self.sizes.batch_size, len(train.inputs))
        steps = _step_limit(self.sizes, batch_size, len(train.inputs) // batch_size)
        self.frozen = self._frozen_features(len(train.inputs), len(val.inputs))
        pictures, batches = self._training_batches(train, batch_size, steps, bf16)

        # Validating should not cost more than the training between two validations.
        checked = evenly_spaced(
            len(val.inputs), max(LEAST_VALIDATION_SAMPLES, len(batches) * batch_size // 2)
        )
        trained, rows = self._trained_part(val.inputs.select(checked))
        watch = WeightWatch(self.network)
        training = Training(trained, batches, steps, self.optimizer, self.settings.label_smoothing, watch)
        run_training(
            training, ValidationBatches(rows, val.labels[checked], batch_size), self.torch_device, bf16
        )

        details = {
            "device": self.torch_device.type,
            "device_name": device_name(self.torch_device),
            "threads": torch.get_num_threads(),
            "precision": "bf16" if bf16 else "fp32",
            "images_seen": steps * batch_size,
            "chosen_epoch": training.best["epoch"],
        }
        if self.frozen:
            details["frozen_views"] = len(batches.rows) // len(train.inputs)
            details["frozen_features_computed"] = self.frozen.computed
        images, labels = next(pictures.epoch(0))
        exhibits = {"trained_on": images.numpy(), "trained_on_labels": labels.numpy()}
        exhibits |= watch.exhibits() | first_filters(self.network) | self._example_features(val)
        parameters = sum(weight.numel() for weight in self.network.parameters())
        return FitReport(parameters, training.history, details, exhibits)

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        """Class probabilities, in float32 so that they do not depend on a machine's bfloat16 support."""
        self.network.eval()
        trained, rows = self._trained_part(inputs)
        trained.to(self.torch_device)
        torch.manual_seed(self.setup.seed)  # some networks add noise at test time
        scores: list[NDArray[np.float32]] = []
        with torch.inference_mode():
            for block in in_order(len(rows), self.sizes.batch_size):
                batch = torch.from_numpy(rows.stack(block)).to(self.torch_device)
                scores.extend(trained(batch).softmax(dim=1).cpu().numpy())
        return scores

    def save(self, folder: Path) -> None:
        save_network(self.network, folder)

    def load(self, folder: Path) -> None:
        self.network = load_network(
            self.settings.network, len(self.setup.classes), self.sizes.image_size, folder
        )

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

    def _training_batches(
        self, train: Examples, batch_size: int, steps: int, bf16: bool
    ) -> tuple[TrainingBatches, TrainingBatches]:
        """The batches as pictures, and as the trained part of the network takes them."""
        inputs, size = train.inputs.preprocessed(self.setup.preprocess), self.sizes.image_size
        pictures = TrainingBatches(
            inputs.arrays(size),
            train.labels,
            batch_size,
            self.augmentation.build(),
            self.setup.seed,
            self.sizes.validate_every,
        )
        if self.frozen is None or self.sizes.frozen_views is None:
            return pictures, pictures
        augments = self.augmentation.name != "none"
        if augments:
            epochs = -(-steps // pictures.per_epoch)
            inputs = inputs.copies(self.augmentation, min(self.sizes.frozen_views, epochs))
        # Unaugmented pictures are predicted on later, so their features are kept in float32.
        pictures = replace(pictures, rows=inputs.arrays(size), augment=None)
        return pictures, replace(pictures, rows=self.frozen.of(inputs, bf16 and augments))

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


def _step_limit(sizes: Sizes, batch_size: int, steps_per_epoch: int) -> int:
    limits = []
    if sizes.images_seen is not None:
        limits.append(max(1, sizes.images_seen // batch_size))
    if sizes.epochs is not None:
        limits.append(sizes.epochs * steps_per_epoch)
    return min(limits)
