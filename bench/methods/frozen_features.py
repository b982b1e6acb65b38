"""Run a network's frozen part once for each picture and view, for all seeds, heads and sweep jobs."""

import hashlib
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench.code_digest import code_digest
from bench.console import progress_bar
from bench.data.cache import Rows, in_order
from bench.data.inputs import Inputs
from bench.networks.frozen import cut
from bench.training.batches import FromPixels

PIXELS_IN_A_BATCH = 8 * 224**2


class FromStored(nn.Module):
    def forward(self, features: Tensor) -> Tensor:
        """NumPy has no bfloat16, so those are stored as their bits."""
        return features.view(torch.bfloat16) if features.dtype == torch.int16 else features


class FrozenFeatures:
    def __init__(self, network: nn.Module, size: int, device: torch.device) -> None:
        self.size, self.device = size, device
        self.batch_size = min(128, max(1, PIXELS_IN_A_BATCH // size**2))
        self.prefix, suffix = cut(network.to(device), torch.zeros(3, size, size, device=device))
        self.prefix.eval()
        self.rest = nn.Sequential(FromStored(), suffix)
        self.computed = 0
        """Views that were not yet in the cache."""
        weights = hashlib.sha256()
        for value in self.prefix.state_dict().values():
            weights.update(value.cpu().contiguous().numpy().data)
        code = code_digest([__name__, type(network).__module__])
        self._recipe = [
            weights.hexdigest(),
            repr(self.prefix),
            self.prefix.graph.code,
            size,
            device.type,
            code,
        ]

    def of(self, inputs: Inputs, bf16: bool = False) -> Rows:
        return inputs.computed([*self._recipe, bf16], lambda missing: self._compute(missing, bf16))

    def seconds_a_picture(self, inputs: Inputs) -> float:
        """What `of` costs where the cache has nothing, timed on one batch."""
        batch = inputs.select(np.resize(np.arange(len(inputs)), self.batch_size))
        if not self.computed:
            list(self._compute(batch, False))  # the first batch also chooses the kernels
        started = time.perf_counter()
        list(self._compute(batch, False))
        return (time.perf_counter() - started) / self.batch_size

    def _compute(self, inputs: Inputs, bf16: bool) -> Iterator[NDArray[Any]]:
        images, prefix = inputs.arrays(self.size), nn.Sequential(FromPixels(), self.prefix).to(self.device)
        self.computed += len(images)
        with progress_bar() as bar:
            for block in bar.track(in_order(len(images), self.batch_size), description="Frozen layers"):
                # One batch shape means one kernel, so a feature does not depend on what else was missing.
                batch = torch.from_numpy(images.stack(np.resize(block, self.batch_size))).to(self.device)
                with torch.no_grad(), torch.autocast(self.device.type, torch.bfloat16, enabled=bf16):
                    features = prefix(batch)[: len(block)].cpu()
                yield from (features.bfloat16().view(torch.int16) if bf16 else features).numpy()
