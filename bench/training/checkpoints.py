"""Keep a training's state now and then, so that a stopped one goes on as if it had not been."""

import pickle
import time
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from bench.atomic import atomic_file
from bench.training.stage import Stage

State = dict[str, Any]

LEAST_WORK_FOR_EACH_SAVE = 20
"""A large network is saved less often, so that saving takes a twentieth of the time at most."""


class Checkpoints:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.path = stage, stage.next_checkpoint()
        self.started = time.monotonic()
        self.due = self.started + stage.checkpoint_every

    def last(self) -> State | None:
        if self.path is None:
            return None
        try:
            state: State = torch.load(self.path, "cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, pickle.UnpicklingError):
            return None
        self.started -= state["seconds"]
        self.stage.earlier_seconds += state["seconds"]
        return state

    def save_if_due(self, state: Callable[[], State]) -> None:
        if self.path is None or self.stage.rank or (now := time.monotonic()) < self.due:
            return
        with atomic_file(self.path) as file:
            torch.save({**state(), "seconds": now - self.started}, file)
        every, cost = self.stage.checkpoint_every, time.monotonic() - now
        self.due = now + (every and max(every, LEAST_WORK_FOR_EACH_SAVE * cost))


def generator_states(device: torch.device) -> dict[str, Tensor]:
    own = {} if device.type == "cpu" else {device.type: torch.get_device_module(device).get_rng_state()}
    return {"cpu": torch.get_rng_state(), **own}


def restore_generators(states: dict[str, Tensor], device: torch.device) -> None:
    torch.set_rng_state(states["cpu"])
    if device.type != "cpu" and device.type in states:
        torch.get_device_module(device).set_rng_state(states[device.type])
