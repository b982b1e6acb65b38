"""An image classifier that is trained end to end."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from bench.data.cache import in_order
from bench.errors import UserError
from bench.methods.base import Examples, FitReport, Inputs, Method
from bench.methods.batches import TrainingBatches, ValidationBatches, network_input
from bench.methods.hardware import choose_device, device_name, keep_freed_memory, trains_in_bf16
from bench.methods.settings import Device, NetworkSettings, Setup, Sizes

WEIGHTS_FILE = "weights.safetensors"


class NetworkMethod(Method):
    network: nn.Module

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
        self.network = self._build_network()
        size, batch_size = self.sizes.image_size, min(self.sizes.batch_size, len(train.inputs))
        batches = TrainingBatches(
            train.inputs.arrays(size), train.labels, batch_size, self.augmentation.build(), self.setup.seed
        )
        steps = _step_limit(self.sizes, batch_size, len(batches))
        training = Training(self.network, batches, steps, self.optimizer, self.settings.label_smoothing)
        bf16 = trains_in_bf16(self.setup.precision, self.torch_device)
        validation = ValidationBatches(val.inputs.arrays(size), val.labels, batch_size)
        run_training(training, validation, self.torch_device, bf16)
        details = {
            "device": self.torch_device.type,
            "device_name": device_name(self.torch_device),
            "threads": torch.get_num_threads(),
            "precision": "bf16" if bf16 else "fp32",
            "images_seen": steps * batch_size,
            "chosen_epoch": training.best_epoch,
        }
        return FitReport(
            sum(weight.numel() for weight in self.network.parameters()), training.history, details
        )

    def predict(self, inputs: Inputs) -> Iterable[NDArray[np.float32]]:
        """Class probabilities, in float32 so that they do not depend on a machine's bfloat16 support."""
        images = inputs.arrays(self.sizes.image_size)
        self.network.to(self.torch_device).eval()
        torch.manual_seed(self.setup.seed)  # some networks add noise at test time
        scores: list[NDArray[np.float32]] = []
        with torch.inference_mode():
            for block in in_order(len(images), self.sizes.batch_size):
                batch = torch.from_numpy(images.stack(block)).to(self.torch_device)
                scores.extend(self.network(network_input(batch)).softmax(dim=1).cpu().numpy())
        return scores

    def save(self, folder: Path) -> None:
        weights = self.network.state_dict().items()
        save_file(
            {name: value.cpu().clone(memory_format=torch.contiguous_format) for name, value in weights},
            folder / WEIGHTS_FILE,
        )

    def load(self, folder: Path) -> None:
        no_download = {"pretrained": False} if "pretrained" in self.settings.network.arguments else {}
        self.network = self._build_network(**no_download)
        try:
            self.network.load_state_dict(load_file(folder / WEIGHTS_FILE))
        except (OSError, SafetensorError) as error:
            raise UserError(f"Cannot read the weights in {folder}: {error}") from error

    def _build_network(self, **overrides: object) -> nn.Module:
        try:
            network = instantiate(
                self.settings.network.model_dump(),
                num_classes=len(self.setup.classes),
                image_size=self.sizes.image_size,
                _convert_="all",
                **overrides,
            )
        except InstantiationException as error:
            cause = error.__cause__
            if isinstance(cause, UserError):
                raise cause from None
            call = f"{self.settings.network.target}(num_classes, image_size, …)"
            raise UserError(f"Cannot build {call}: {cause or error!r}") from error
        converted: nn.Module = network.to(memory_format=torch.channels_last)
        return converted


def _step_limit(sizes: Sizes, batch_size: int, steps_per_epoch: int) -> int:
    limits = []
    if sizes.images_seen is not None:
        limits.append(max(1, sizes.images_seen // batch_size))
    if sizes.epochs is not None:
        limits.append(sizes.epochs * steps_per_epoch)
    return min(limits)
