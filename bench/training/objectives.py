"""What a network is trained to lower, and how its outputs are scored between epochs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from bench.evaluation.predictions import SCORE, Prediction


class Objective(ABC):
    headline: str

    @abstractmethod
    def loss(self, logits: Tensor, targets: Tensor) -> Tensor: ...

    @abstractmethod
    def hits_and_trials(self, logits: Tensor, targets: Tensor) -> tuple[Tensor, Tensor | int]:
        """The headline metric as a fraction, without waiting for the device."""

    @abstractmethod
    def predictions(self, logits: Tensor, targets: Tensor) -> list[Prediction]: ...

    def penalty(self, network: nn.Module) -> Tensor | float:
        """Added to the loss that is lowered, and left out of the one that is reported."""
        return 0.0


@dataclass
class CrossEntropy(Objective):
    """Of (B, classes) logits and (B,) class indices."""

    label_smoothing: float
    headline = "accuracy"

    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        return nn.functional.cross_entropy(logits, targets, label_smoothing=self.label_smoothing)

    def hits_and_trials(self, logits: Tensor, targets: Tensor) -> tuple[Tensor, Tensor | int]:
        return (logits.argmax(dim=1) == targets).sum(), len(targets)

    def predictions(self, logits: Tensor, targets: Tensor) -> list[Prediction]:
        columns = [f"{SCORE}{number}" for number in range(logits.shape[1])]
        answers = zip(targets.tolist(), logits.argmax(dim=1).tolist(), strict=True)
        return [
            Prediction("", str(label), str(answer), "", scores=dict(zip(columns, scores, strict=True)))
            for (label, answer), scores in zip(answers, logits.float().softmax(dim=1).tolist(), strict=True)
        ]


@dataclass
class SquaredError(CrossEntropy):
    """The Natya Shastra paper's loss: the squared error of the class probabilities, and an L2 penalty."""

    l2: float

    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        classes = logits.shape[1]
        wanted = nn.functional.one_hot(targets, classes) * (1 - self.label_smoothing)
        errors = logits.float().softmax(dim=1) - wanted - self.label_smoothing / classes
        return errors.square().sum(dim=1).mean()

    def penalty(self, network: nn.Module) -> Tensor | float:
        return self.l2 * sum(weight.square().sum() for weight in network.parameters() if weight.ndim > 1)


class Overlap(Objective):
    """Cross-entropy plus Dice loss, of (B, H, W) logits and bool masks."""

    headline = "iou"

    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        logits, wanted = logits.float(), targets.float()
        found = logits.sigmoid()
        dice = (2 * (found * wanted).sum() + 1) / (found.sum() + wanted.sum() + 1)
        return nn.functional.binary_cross_entropy_with_logits(logits, wanted) + 1 - dice

    def hits_and_trials(self, logits: Tensor, targets: Tensor) -> tuple[Tensor, Tensor | int]:
        return ((logits > 0) & targets).sum(), ((logits > 0) | targets).sum()

    def predictions(self, logits: Tensor, targets: Tensor) -> list[Prediction]:
        # torchmetrics is slow to import, and a loaded model does not need it.
        from bench.evaluation.metrics import pixel_counts

        pairs = zip(torch.sigmoid(logits.float()).cpu().numpy(), targets.cpu().numpy(), strict=True)
        return [Prediction("", "", "", "", scores=pixel_counts(*pair)) for pair in pairs]
