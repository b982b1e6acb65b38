"""What inner layers of any of timm's networks give, such as VGG-16's FC1 and FC2."""

from typing import Any

import torch
from torch import Tensor, nn

from bench.errors import UserError, did_you_mean
from bench.networks.backbone import Backbone

DENSE_LAYERS = ("fc1", "fc2")
FIRST_DENSE = "pre_logits.act1"
"""Where timm's VGGs have FC1's activations."""


class LayerOutputs(nn.Module):
    """For `fc1` and `fc2` it gives both, so that one pass serves either. `columns` says where each lies.

    `fc2` is whatever the classifier is given. With no dense layers before that, `fc1` is the same.
    """

    def __init__(self, num_classes: int, image_size: int, layer: str, **arguments: Any) -> None:
        super().__init__()
        self.tapped = _Tapped(Backbone(0, image_size, **arguments), layer).eval()
        with torch.no_grad():
            first, last = (
                part.shape[1] for part in self.tapped.parts(torch.zeros(1, 3, image_size, image_size))
            )
        self.columns = {"fc1": slice(first or last), "fc2": slice(first, first + last), "other": slice(first)}

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, S, S) in 0..1 → (B, features)."""
        features: Tensor = self.tapped(images)
        return features


class _Tapped(nn.Module):
    """A module of its own, because torch.fx cannot trace a hook, and does not open a frozen module."""

    def __init__(self, backbone: Backbone, layer: str) -> None:
        super().__init__()
        self.backbone, names = backbone, dict(backbone.model.named_modules())
        self.tap = FIRST_DENSE if layer in DENSE_LAYERS else layer
        if self.tap not in names and layer not in DENSE_LAYERS:
            valid = [*DENSE_LAYERS, *filter(None, names)]
            raise UserError(f"{backbone.settings.name} has no layer '{layer}'. {did_you_mean(layer, valid)}")

    def extra_repr(self) -> str:
        return self.tap

    def forward(self, images: Tensor) -> Tensor:
        return torch.cat(self.parts(images), dim=1)

    def parts(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The tapped layer's output, averaged over places, and the network's."""
        seen = [images.new_empty(len(images), 0)]
        layer = dict(self.backbone.model.named_modules()).get(self.tap, nn.Identity())
        with layer.register_forward_hook(lambda _, __, output: seen.append(self._averaged(output))):
            last = self.backbone(images)
        return seen[-1], last

    def _averaged(self, output: Tensor) -> Tensor:
        """From (B, C), (B, tokens, C), (B, C, H, W) or (B, H, W, C)."""
        if output.ndim == 4 and getattr(self.backbone.model, "output_fmt", "NCHW") == "NCHW":
            output = output.movedim(1, -1)
        return output.reshape(len(output), -1, output.shape[-1]).mean(dim=1)
