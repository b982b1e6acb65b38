"""Choose the device and number format, and set the process up to use them well."""

import ctypes
import gc
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from bench.errors import UserError
from bench.methods.settings import Device, Precision

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4  # from glibc's malloc.h


def choose_device(wanted: Device) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [name for name, is_present in present.items() if is_present]
    if wanted == "auto":
        return torch.device(usable[0])
    if wanted not in usable:
        raise UserError(f"device={wanted}, but PyTorch finds only: {', '.join(usable)}. Use device=auto.")
    return torch.device(wanted)


def trains_in_bf16(wanted: Precision, device: torch.device) -> bool:
    """`auto` takes bfloat16 only where the hardware has it: emulation is slower than float32."""
    if wanted != "auto":
        return wanted == "bf16"
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return str(torch.cpu.get_capabilities().get("cpu_name", platform.processor()))


def keep_freed_memory() -> None:
    """Stop glibc from returning activations to the kernel, which page-faults them in again at every step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, 2**31 - 1)


def release_memory() -> None:
    """Between jobs."""
    gc.collect()  # a Trainer and its module refer to each other, and hold the weights
    torch.cuda.empty_cache()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def fast_depthwise_gradients(network: nn.Module, device: torch.device, bf16: bool) -> Iterator[None]:
    """On a CPU, wide or strided depthwise convolutions have no fast bfloat16 gradient, and use float32."""
    slow = [
        layer
        for layer in network.modules()
        if bf16 and device.type == "cpu" and isinstance(layer, nn.Conv2d) and layer.weight.requires_grad
        if layer.groups == layer.in_channels > 1 and (layer.kernel_size[0] > 3 or layer.stride[0] > 1)
    ]
    for layer in slow:
        vars(layer)["forward"] = partial(_in_float32, layer.forward)
    try:
        yield
    finally:
        for layer in slow:
            del vars(layer)["forward"]


def _in_float32(forward: Callable[[Tensor], Tensor], maps: Tensor) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        return forward(maps.float()).to(maps.dtype)
