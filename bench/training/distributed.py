"""Several processes that train one network, by Lightning's DDP. A sweep's supervisor starts them."""

from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import distributed, nn

from bench.errors import UserError
from bench.methods.settings import Device
from bench.training.hardware import choose_device

Value = TypeVar("Value")


def join_team(meeting_file: Path, rank: int, processes: int, wanted: Device) -> None:
    """They meet in a file, so no port is opened to the network for that."""
    device = choose_device(wanted)
    if device.type == "mps":
        raise UserError(f"devices={processes} needs CUDA or device=cpu.")
    if device.type == "cuda":
        if (present := torch.cuda.device_count()) < processes:
            raise UserError(f"devices={processes}, but PyTorch finds {present} CUDA device(s).")
        torch.cuda.set_device(rank)
    backend = "nccl" if device.type == "cuda" else "gloo"
    distributed.init_process_group(backend, meeting_file.as_uri(), rank=rank, world_size=processes)


def from_all(value: Value, processes: int) -> list[Value]:
    """Each process's value, in the order of their ranks. It waits for them all."""
    if processes == 1:
        return [value]
    values: list[Any] = [None] * processes
    distributed.all_gather_object(values, value)
    return values


def share_buffers(network: nn.Module, processes: int) -> None:
    """Each process has batch-norm statistics of its own, and the first one's are the model's."""
    for buffer in network.buffers() if processes > 1 else ():
        distributed.broadcast(buffer, 0)
