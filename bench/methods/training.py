"""The Lightning side of fitting a network."""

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
from bench.evaluation.metrics import metrics
from bench.evaluation.predictions import Prediction
from bench.methods.batches import Batch, BatchesInOrder, TrainingBatches
from bench.methods.hardware import fast_depthwise_gradients
from bench.methods.inspection import WeightWatch
from bench.methods.objectives import Objective
from bench.methods.optimizers import build_optimizer
from bench.methods.settings import OptimizerSettings


class Training(lightning.LightningModule):
    """Keeps a row of history a validation, and the weights that had the lowest validation loss.

    With no validation data, it keeps a row for each pass, and the last weights.
    """

    def __init__(
        self,
        network: nn.Module,
        batches: TrainingBatches,
        validation: BatchesInOrder,
        steps: int,
        optimizer: OptimizerSettings,
        objective: Objective,
        watch: WeightWatch,
    ) -> None:
        super().__init__()
        self.network = network
        self.batches, self.validation = batches, validation
        self.steps = steps
        self.optimizer_settings = optimizer
        self.objective = objective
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
        *inputs, targets = batch
        logits = self.network(*inputs)
        loss = self.objective.loss(logits, targets)
        hits, trials = self.objective.hits_and_trials(logits, targets)
        counts = {
            "images": len(targets),
            "loss": loss.detach() * len(targets),
            "hits": hits,
            "trials": trials,
        }
        for name, count in counts.items():
            self.totals[name] += count
        return loss + self.objective.penalty(self.network)

    def on_train_epoch_end(self) -> None:
        # Reading the loss waits for the device, so the clock stops after its work.
        if not math.isfinite(loss := float(self.totals["loss"]) / self.totals["images"]):
            raise DivergedError(f"Training diverged by step {self.global_step}. Try a lower optimizer.lr.")
        seconds, headline = time.perf_counter() - self.epoch_started, self.objective.headline
        whole, steps_over = divmod(self.global_step, self.batches.per_epoch)
        epoch = round(whole + steps_over / self.batches.per_epoch, 3) if steps_over else whole
        row = {
            "epoch": epoch,
            "train_loss": loss,
            f"train_{headline}": float(self.totals["hits"]) / max(1, float(self.totals["trials"])),
            **self._validation_scores(),
            "images": self.totals["images"],
            "seconds": seconds,
            "lr": self.rate,
            "weight_norm": self.watch.look(),
        }
        self.history.append(row)
        if not self.best or "val_loss" not in row or row["val_loss"] < self.best["val_loss"]:
            self.best = row
            self.best_weights = {name: value.clone() for name, value in self.network.state_dict().items()}
        if self.plateau:
            self.plateau.step(row.get("val_loss", loss))
        if score := row.get(f"val_{headline}"):
            self.bar.update(self.bar_task, description=f"Epoch {epoch:g}, validation {score:.1%}")

    @torch.no_grad()
    def _validation_scores(self) -> dict[str, float]:
        loss, rows = 0.0, list[Prediction]()
        self.network.eval()
        for batch in self.validation:
            *inputs, targets = (tensor.to(self.device) for tensor in batch)
            with self.trainer.precision_plugin.forward_context():
                logits = self.network(*inputs)
                loss += float(self.objective.loss(logits, targets)) * len(targets)
            rows += self.objective.predictions(logits, targets)
        self.network.train()
        if not rows:
            return {}
        scores = {"loss": loss / len(rows), **metrics(rows)}
        return {f"val_{name}": score for name, score in scores.items() if name != "one_vs_rest_accuracy"}


def run_training(training: Training, device: torch.device, bf16: bool) -> None:
    """Train for `training.steps`, and leave the network with its best weights."""
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    with warnings.catch_warnings(), training.bar, fast_depthwise_gradients(training.network, device, bf16):
        warnings.filterwarnings("ignore", module="lightning")
        trainer = lightning.Trainer(
            accelerator=device.type,
            devices=1,
            precision="bf16-mixed" if bf16 else "32-true",
            deterministic="warn" if device.type == "cuda" else False,
            max_steps=training.steps,
            max_epochs=-1,
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            plugins=LightningEnvironment(),  # one process, also inside a Slurm allocation
        )
        trainer.fit(training, training.batches)
    training.network.load_state_dict(training.best_weights)
