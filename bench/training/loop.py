"""The Lightning side of fitting a network."""

import logging
import math
import time
import warnings
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import lightning.pytorch as lightning
import torch
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from lightning.pytorch.strategies import DDPStrategy
from torch import Tensor, nn
from torch.optim.lr_scheduler import ReduceLROnPlateau

from bench.console import progress_bar
from bench.errors import DivergedError, UserError
from bench.evaluation.metrics import metrics
from bench.evaluation.predictions import Prediction
from bench.methods.settings import OptimizerSettings
from bench.training.batches import Batch, BatchesInOrder, TrainingBatches
from bench.training.checkpoints import Checkpoints, State, generator_states, restore_generators
from bench.training.distributed import from_all, share_buffers
from bench.training.hardware import fast_depthwise_gradients
from bench.training.inspection import WeightWatch
from bench.training.objectives import Objective
from bench.training.optimizers import build_optimizer
from bench.training.stage import current_stage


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
        rate_factors: Mapping[nn.Parameter, float] = {},
    ) -> None:
        super().__init__()
        self.stage = stage = current_stage()
        if batches.batch_size < stage.processes:
            raise UserError(f"A batch of {batches.batch_size} cannot be shared by devices={stage.processes}.")
        self.network = network
        self.validation = validation
        self.steps, self.step = steps, 0
        self.optimizer_settings, self.rate_factors = optimizer, rate_factors
        self.objective = objective
        self.history: list[dict[str, float]] = []
        self.watch = watch
        self.best: dict[str, float] = {}
        self.best_weights: dict[str, Tensor] = {}
        self.checkpoints = Checkpoints(stage)
        self.resumed = self.checkpoints.last()
        """Until the first step, by which all of it has been put back."""
        from_all(None, stage.processes)  # all have read the checkpoint before the first writes another
        if self.resumed:
            network.load_state_dict(self.resumed["weights"])
            vars(self).update(self.resumed["progress"])
            watch.norms, watch.traces = self.resumed["watched"]
        for row in self.history:
            stage.on_validation(row)
        self.batches = replace(batches, drawn=self.step, rank=stage.rank, processes=stage.processes)
        self.bar = progress_bar()
        self.bar_task = self.bar.add_task("Training", total=steps, completed=self.step)

    def configure_optimizers(self) -> Any:
        optimizer, schedule = build_optimizer(
            self.network, self.optimizer_settings, self.steps, self.rate_factors
        )
        plateau = self.optimizer_settings.plateau
        self.plateau = plateau and ReduceLROnPlateau(optimizer, **plateau.model_dump())
        self.steppers: list[Any] = [optimizer, schedule, *filter(None, [self.plateau])]
        for stepper, state in zip(
            self.steppers, self.resumed["steppers"] if self.resumed else (), strict=False
        ):
            stepper.load_state_dict(state)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def on_train_epoch_start(self) -> None:
        self.totals: dict[str, Any] = defaultdict(int)
        self.rate = self.trainer.optimizers[0].param_groups[0]["lr"]
        self.epoch_started = time.perf_counter()

    def on_train_batch_start(self, batch: Batch, batch_idx: int) -> None:
        if self.resumed:
            totals, self.rate, seconds = self.resumed["epoch"]
            self.totals.update({} if self.stage.rank else totals)
            self.epoch_started -= seconds
            restore_generators(self.resumed["generators"], self.device)
            self.resumed = None
        else:
            self.checkpoints.save_if_due(self._state)
        if self.stage.processes > 1:  # a checkpoint holds the first process's generators alone
            torch.manual_seed(hash((self.batches.seed, self.step, self.stage.rank)))

    def on_train_end(self) -> None:
        self.checkpoints.save_if_due(self._state)

    def _state(self) -> State:
        totals = {name: float(total) for name, total in self.totals.items()}
        return {
            "weights": self.network.state_dict(),
            "progress": {name: vars(self)[name] for name in ("step", "history", "best", "best_weights")},
            "watched": (self.watch.norms, self.watch.traces),
            "steppers": [stepper.state_dict() for stepper in self.steppers],
            "epoch": (totals, self.rate, time.perf_counter() - self.epoch_started),
            "generators": generator_states(self.device),
        }

    def training_step(self, batch: Batch) -> Tensor:
        self.step += 1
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
        # DDP averages the processes' gradients, and their parts of a batch may differ in size.
        weight = len(targets) * self.stage.processes / self.batches.batch_size
        return loss * weight + self.objective.penalty(self.network)

    def on_train_epoch_end(self) -> None:
        # Reading the loss waits for the device, so the clock stops after its work.
        shares = from_all({name: float(total) for name, total in self.totals.items()}, self.stage.processes)
        totals = {name: sum(share[name] for share in shares) for name in self.totals}
        if not math.isfinite(loss := totals["loss"] / totals["images"]):
            raise DivergedError(f"Training diverged by step {self.step}. Try a lower optimizer.lr.")
        seconds, headline = time.perf_counter() - self.epoch_started, self.objective.headline
        whole, steps_over = divmod(self.step, self.batches.per_epoch)
        epoch = round(whole + steps_over / self.batches.per_epoch, 3) if steps_over else whole
        row = {
            "epoch": epoch,
            "train_loss": loss,
            f"train_{headline}": totals["hits"] / max(1, totals["trials"]),
            **self._validation_scores(),
            "images": totals["images"],
            "seconds": seconds,
            "lr": self.rate,
            "weight_norm": self.watch.look(),
        }
        self.history.append(row)
        self.stage.on_validation(row)
        chooses = self.best and "val_loss" in row and self.optimizer_settings.keep == "best"
        if not chooses or row["val_loss"] < self.best["val_loss"]:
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
        share_buffers(self.network, self.stage.processes)
        for batch in self.validation.share(self.stage.rank, self.stage.processes):
            *inputs, targets = (tensor.to(self.device) for tensor in batch)
            with self.trainer.precision_plugin.forward_context():
                logits = self.network(*inputs)
                loss += float(self.objective.loss(logits, targets)) * len(targets)
            rows += self.objective.predictions(logits, targets)
        self.network.train()
        shares = from_all((loss, rows), self.stage.processes)
        loss, rows = sum(own for own, _ in shares), [row for _, own in shares for row in own]
        if not rows:
            return {}
        scores = {"loss": loss / len(rows), **metrics(rows)}
        return {f"val_{name}": score for name, score in scores.items() if name != "one_vs_rest_accuracy"}


def run_training(training: Training, device: torch.device, bf16: bool) -> None:
    """Train for `training.steps`, and leave the network with its best weights."""
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    processes = training.stage.processes
    with warnings.catch_warnings(), training.bar, fast_depthwise_gradients(training.network, device, bf16):
        warnings.filterwarnings("ignore", module="lightning")
        trainer = lightning.Trainer(
            accelerator=device.type,
            devices=processes,
            # A static graph lets an ablation leave some weights unused.
            strategy=DDPStrategy(static_graph=True) if processes > 1 else "auto",
            sync_batchnorm=processes > 1 and device.type == "cuda",
            use_distributed_sampler=False,
            precision="bf16-mixed" if bf16 else "32-true",
            deterministic="warn" if device.type == "cuda" else False,
            max_steps=training.steps - training.step,
            max_epochs=-1,
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            plugins=LightningEnvironment(),  # our own processes, also inside a Slurm allocation
        )
        if training.step < training.steps:
            trainer.fit(training, training.batches)
    training.network.load_state_dict(training.best_weights)
