"""GAMNet, the Gesture Analysis Module Network (doi:10.3233/JIFS-219395).

Equation numbers are the paper's. `x`, `d` and `e` are its G_X1, G_D1 and G_E1, each of shape (B, N).
"""

from typing import Any

import torch
from torch import Tensor, nn

from bench.networks.initialisation import initialise
from bench.networks.settings import GamNetSettings, GamSettings
from bench.networks.trunk import Trunk, classifier_head

BRANCHES = 3


class GestureAnalysisModule(nn.Module):
    def __init__(self, settings: GamSettings) -> None:
        super().__init__()
        self.settings = settings

    def forward(self, x: Tensor, d: Tensor, e: Tensor) -> Tensor:
        """Equation 23: (B, N)."""
        gam3 = self.gam3(x, d)
        terms = self.gam1(x, d), self.gam2(x, d), gam3, self.gam4(self.noisy(gam3)), self.gam5(e)
        kept = (term for number, term in enumerate(terms, 1) if number not in self.settings.without)
        return sum(kept, torch.zeros_like(x))

    def gam1(self, x: Tensor, d: Tensor) -> Tensor:
        """Equations 15 and 16."""
        return d + x - x.quantile(0.25, dim=1, keepdim=True)

    def gam2(self, x: Tensor, d: Tensor) -> Tensor:
        """Equations 17 and 18: a sum of scaled sines, times a sigmoid."""
        sines = self.total(self.settings.alpha * torch.sin(self.settings.beta * x))
        return d + sines * torch.sigmoid(self.settings.gamma * self.total(self.settings.delta * x))

    def gam3(self, x: Tensor, d: Tensor) -> Tensor:
        """Equation 19."""
        return self.total(x) - d

    def noisy(self, gam3: Tensor) -> Tensor:
        """Equation 20."""
        if self.training or self.settings.noise_at_test:
            return gam3 + self.settings.sigma * torch.randn_like(gam3)
        return gam3

    def gam4(self, noisy: Tensor) -> Tensor:
        """Equation 21. Its η stands above and below the line, and cancels."""
        if self.settings.normaliser == "l1":
            return nn.functional.normalize(noisy, p=1, dim=1)
        return noisy / noisy.sum(dim=1, keepdim=True)

    def gam5(self, e: Tensor) -> Tensor:
        """Equation 22: (B, 1)."""
        if self.settings.energy == "square_of_sum":
            return self.settings.theta * self.total(e).square()
        return self.settings.theta * self.total(e.square())

    def total(self, values: Tensor) -> Tensor:
        """The paper's Σ over a branch: (B, N) → (B, 1)."""
        reduce = torch.mean if self.settings.reduction == "mean" else torch.sum
        return reduce(values, dim=1, keepdim=True)


class GamNet(nn.Module):
    def __init__(self, num_classes: int, image_size: int, **arguments: Any) -> None:
        super().__init__()
        settings = GamNetSettings(**arguments)
        self.trunk = Trunk(settings.channels, image_size)
        # The branches' first layers read the same features, so they run as one product.
        self.branch_inputs = nn.Linear(self.trunk.out_features, BRANCHES * settings.hidden)
        self.branch_outputs = nn.ModuleList(
            nn.Linear(settings.hidden, settings.width) for _ in range(BRANCHES)
        )
        self.gam = GestureAnalysisModule(settings.gam)
        self.head = classifier_head(settings.width, settings.head, settings.dropout, num_classes)
        initialise(self, settings.init)

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, S, S) → (B, classes)."""
        hidden = self.branch_inputs(self.trunk(images)).relu().chunk(BRANCHES, dim=1)
        # The module's sums and quotient need float32, whatever the layers before it use.
        x, d, e = (layer(part).float() for layer, part in zip(self.branch_outputs, hidden, strict=True))
        logits: Tensor = self.head(self.gam(x, d, e))
        return logits
