"""The Lightning side of fitting a classifier."""

import logging
import math
import time
import warnings
from collections import defaultdict
from functools import partial
from typing import Any

import lightning.pytorch as lightning
import torch
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from torch import Tensor, nn

from bench.console import progress_bar
from bench.errors import UserError
from bench.methods.batches import Batch, TrainingBatches, ValidationBatches, network_input
from bench.methods.optimizers import build_optimizer, rate_factor
from bench.methods.settings import OptimizerSettings


class Training(lightning.LightningModule):
    """Keeps a row of history an epoch, and the weights of the epoch with the lowest validation loss."""

    def __init__(
        self,
        network: nn.Module,
        batches: TrainingBatches,
        steps: int,
        optimizer: OptimizerSettings,
        label_smoothing: float,
    ) -> None:
        super().__init__()
        self.network = network
        self.batches = batches
        self.steps = steps
        self.optimizer_settings = optimizer
        self.loss = nn.CrossEntropyLoss(label_smoothing=label_smoothing)
        self.history: list[dict[str, float]] = []
        self.best_epoch = 0
        self.best_weights: dict[str, Tensor] = {}
        self.bar = progress_bar()
        self.bar_task = self.bar.add_task("Training", total=steps)

    def configure_optimizers(self) -> Any:
        optimizer = build_optimizer(self.network, self.optimizer_settings)
        factor = partial(rate_factor, steps=self.steps, settings=self.optimizer_settings)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, factor)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def on_train_epoch_start(self) -> None:
        self.totals: dict[str, Any] = defaultdict(int)
        self.epoch_started = time.perf_counter()

    def training_step(self, batch: Batch) -> Tensor:
        self.bar.advance(self.bar_task)
        return self._scored_loss(batch, "train")

    def on_validation_start(self) -> None:
        # Reading the loss waits for the device, so the clock stops after its work.
        if not math.isfinite(self.totals["train_loss"]):
            raise UserError(f"Training diverged in epoch {self.current_epoch + 1}. Try a lower optimizer.lr.")
        self.train_seconds = time.perf_counter() - self.epoch_started

    def validation_step(self, batch: Batch) -> None:
        self._scored_loss(batch, "val")

    def on_validation_end(self) -> None:
        row = {
            f"{part}_{measure}": float(self.totals[f"{part}_{measure}"]) / self.totals[part]
            for part in ("train", "val")
            for measure in ("loss", "accuracy")
        }
        epoch = len(self.history) + 1
        self.history.append(
            {"epoch": epoch, **row, "images": self.totals["train"], "seconds": self.train_seconds}
        )
        if not self.best_weights or row["val_loss"] < self.history[self.best_epoch - 1]["val_loss"]:
            self.best_epoch = epoch
            self.best_weights = {name: value.clone() for name, value in self.network.state_dict().items()}
        self.batches.epoch = epoch
        self.bar.update(self.bar_task, description=f"Epoch {epoch}, validation {row['val_accuracy']:.1%}")

    def _scored_loss(self, batch: Batch, part: str) -> Tensor:
        images, labels = batch
        logits = self.network(network_input(images))
        loss: Tensor = self.loss(logits, labels)
        self.totals[part] += len(labels)
        self.totals[f"{part}_loss"] += loss.detach() * len(labels)
        self.totals[f"{part}_accuracy"] += (logits.argmax(dim=1) == labels).sum()
        return loss


def run_training(training: Training, validation: ValidationBatches, device: torch.device, bf16: bool) -> None:
    """Train for `training.steps`, and leave the network with its best weights."""
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    with warnings.catch_warnings(), training.bar:
        warnings.filterwarnings("ignore", module="lightning")
        trainer = lightning.Trainer(
            accelerator=device.type,
            devices=1,
            precision="bf16-mixed" if bf16 else "32-true",
            deterministic="warn" if device.type == "cuda" else False,
            max_steps=training.steps,
            max_epochs=-1,
            num_sanity_val_steps=0,
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            plugins=LightningEnvironment(),  # one process, also inside a Slurm allocation
        )
        trainer.fit(training, training.batches, validation)
        if len(training.history) * len(training.batches) < training.steps:
            # Lightning does not validate an epoch that the step limit cuts short.
            trainer.validate(training, validation, verbose=False)
    training.network.load_state_dict(training.best_weights)
