"""What all methods share that train a network by gradient descent."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench.data.cache import evenly_spaced
from bench.errors import UserError
from bench.methods.base import FitReport, Method
from bench.methods.settings import Device, Setup
from bench.settings import Component
from bench.training.batches import Arrays, BatchesInOrder, Draw, TrainingBatches
from bench.training.hardware import choose_device, device_name, keep_freed_memory, trains_in_bf16
from bench.training.inspection import WeightWatch, first_filters
from bench.training.objectives import Objective
from bench.training.weights import build_network, load_network, save_network

LEAST_VALIDATION_SAMPLES = 512
SMALL_PICTURES = 128
"""Pixels a side. Larger batches of these are quicker, and cost little memory."""


class TrainedMethod(Method):
    network: nn.Module

    def __init__(self, setup: Setup, device: Device, network: Component) -> None:
        super().__init__(setup, device)
        if setup.sizes is None or setup.augmentation is None or setup.optimizer is None:
            raise UserError("A network needs model.uses=[augmentation,optimizer,budget].")
        self.sizes, self.augmentation, self.optimizer = setup.sizes, setup.augmentation, setup.optimizer
        self.network_config = network
        self.torch_device = choose_device(device)
        self.bf16 = trains_in_bf16(setup.precision, self.torch_device)
        keep_freed_memory()

    def save(self, folder: Path) -> None:
        save_network(self.network, folder)

    def load(self, folder: Path) -> None:
        self.network = load_network(
            self.network_config, len(self.setup.classes), self.sizes.image_size, folder
        )

    def _start_network(self) -> None:
        # Lightning takes seconds to import, and a loaded model does not need it.
        from lightning.pytorch import seed_everything

        seed_everything(self.setup.seed, verbose=False)
        self.network = build_network(self.network_config, len(self.setup.classes), self.sizes.image_size)

    def _batches(self, samples: int, draw: Draw) -> TrainingBatches:
        batch_size = min(self.sizes.batch_size, samples)
        return TrainingBatches(samples, batch_size, draw, self.setup.seed, self.sizes.validate_every)

    def _steps(self, batches: TrainingBatches) -> int:
        limits = []
        if self.sizes.images_seen is not None:
            limits.append(max(1, self.sizes.images_seen // batches.batch_size))
        if self.sizes.epochs is not None:
            limits.append(self.sizes.epochs * batches.per_epoch)
        return min(limits)

    def _checked(self, samples: int, batches: TrainingBatches) -> NDArray[np.int64]:
        """The validation samples to score while training, which should not cost more than the training."""
        return evenly_spaced(samples, max(LEAST_VALIDATION_SAMPLES, len(batches) * batches.batch_size // 2))

    def _train(
        self, trained: nn.Module, objective: Objective, batches: TrainingBatches, validation: BatchesInOrder
    ) -> FitReport:
        """`trained` is the network, or the part of it that learns, as it takes the batches."""
        from bench.training.loop import Training, run_training

        watch, steps = WeightWatch(self.network), self._steps(batches)
        factors = self._rate_factors()
        training = Training(trained, batches, validation, steps, self.optimizer, objective, watch, factors)
        run_training(training, self.torch_device, self.bf16)
        details = {
            "device": self.torch_device.type,
            "device_name": device_name(self.torch_device),
            "threads": torch.get_num_threads(),
            "precision": "bf16" if self.bf16 else "fp32",
            "images_seen": steps * batches.batch_size,
            "chosen_epoch": training.best["epoch"],
        }
        parameters = sum(weight.numel() for weight in self.network.parameters())
        return FitReport(
            parameters, training.history, details, watch.exhibits() | first_filters(self.network)
        )

    def _rate_factors(self) -> dict[nn.Parameter, float]:
        """A network may ask that its pretrained weights learn more slowly than its new ones."""
        is_pretrained = self.network_config.arguments.get("pretrained", True)
        return getattr(self.network, "rate_factors", dict)() if is_pretrained else {}

    def _logits(self, trained: nn.Module, samples: int, read: Callable[[range], Arrays]) -> Iterator[Tensor]:
        """A batch at a time, in float32 so that they do not depend on a machine's bfloat16 support."""
        self.network.eval()
        trained.to(self.torch_device)
        torch.manual_seed(self.setup.seed)  # some networks add noise at test time
        at_once = self.sizes.batch_size * (2 if self.sizes.image_size <= SMALL_PICTURES else 1)
        for batch in BatchesInOrder(samples, at_once, read):
            with torch.inference_mode():
                logits = trained(*(tensor.to(self.torch_device) for tensor in batch)).cpu()
            yield logits


def shown_batch(pictures: Tensor, labels: Tensor | None = None) -> dict[str, NDArray[Any]]:
    """The exhibits that a contact sheet is drawn from."""
    return {"trained_on": pictures.numpy()} | (
        {} if labels is None else {"trained_on_labels": labels.numpy()}
    )
