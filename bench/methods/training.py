"""The Lightning side of fitting a classifier."""

import logging
import math
import time
import warnings
from collections import defaultdict
from typing import Any

import lightning.pytorch as lightning
import torch
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from torch import Tensor, nn
from torch.optim.lr_scheduler import ReduceLROnPlateau

from bench.console import progress_bar
from bench.errors import DivergedError
from bench.methods.batches import Batch, TrainingBatches, ValidationBatches
from bench.methods.inspection import WeightWatch
from bench.methods.optimizers import build_optimizer
from bench.methods.settings import OptimizerSettings


class Training(lightning.LightningModule):
    """Keeps a row of history a validation, and the weights that had the lowest validation loss."""

    def __init__(
        self,
        network: nn.Module,
        batches: TrainingBatches,
        steps: int,
        optimizer: OptimizerSettings,
        label_smoothing: float,
        watch: WeightWatch,
    ) -> None:
        super().__init__()
        self.network = network
        self.batches = batches
        self.steps = steps
        self.optimizer_settings = optimizer
        self.loss = nn.CrossEntropyLoss(label_smoothing=label_smoothing)
        self.history: list[dict[str, float]] = []
        self.watch = watch
        self.best: dict[str, float] = {}
        self.best_weights: dict[str, Tensor] = {}
        self.bar = progress_bar()
        self.bar_task = self.bar.add_task("Training", total=steps)

    def configure_optimizers(self) -> Any:
        optimizer, schedule = build_optimizer(self.network, self.optimizer_settings, self.steps)
        plateau = self.optimizer_settings.plateau
        self.plateau = plateau and ReduceLROnPlateau(optimizer, **plateau.model_dump())
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def on_train_epoch_start(self) -> None:
        self.totals: dict[str, Any] = defaultdict(int)
        self.rate = self.trainer.optimizers[0].param_groups[0]["lr"]
        self.epoch_started = time.perf_counter()

    def training_step(self, batch: Batch) -> Tensor:
        self.bar.advance(self.bar_task)
        return self._scored_loss(batch, "train")

    def on_validation_start(self) -> None:
        # Reading the loss waits for the device, so the clock stops after its work.
        if not math.isfinite(self.totals["train_loss"]):
            raise DivergedError(f"Training diverged by step {self.global_step}. Try a lower optimizer.lr.")
        self.train_seconds = time.perf_counter() - self.epoch_started

    def validation_step(self, batch: Batch) -> None:
        self._scored_loss(batch, "val")

    def on_validation_end(self) -> None:
        row = {
            f"{part}_{measure}": float(self.totals[f"{part}_{measure}"]) / self.totals[part]
            for part in ("train", "val")
            for measure in ("loss", "accuracy")
        }
        whole, steps_over = divmod(self.global_step, self.batches.per_epoch)
        epoch = round(whole + steps_over / self.batches.per_epoch, 3) if steps_over else whole
        row = {"epoch": epoch, **row, "images": self.totals["train"], "seconds": self.train_seconds}
        self.history.append(row | {"lr": self.rate, "weight_norm": self.watch.look()})
        if not self.best or row["val_loss"] < self.best["val_loss"]:
            self.best = row
            self.best_weights = {name: value.clone() for name, value in self.network.state_dict().items()}
        if self.plateau:
            self.plateau.step(row["val_loss"])
        self.bar.update(self.bar_task, description=f"Epoch {epoch:g}, validation {row['val_accuracy']:.1%}")

    def _scored_loss(self, batch: Batch, part: str) -> Tensor:
        inputs, labels = batch
        logits = self.network(inputs)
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
