"""Any of timm's networks, with its own head or a new one, trained whole or in its last layers."""

from typing import Any, Self

import timm
from torch import Tensor, nn

from bench.networks.frozen import freeze, is_frozen
from bench.networks.pretrained import OnPretrained, from_timm
from bench.networks.settings import BackboneSettings, HeadSettings
from bench.networks.trunk import classifier_head


class Backbone(OnPretrained):
    def __init__(self, num_classes: int, image_size: int, **arguments: Any) -> None:
        super().__init__()
        self.settings = settings = BackboneSettings(**arguments)
        options = {"features_only": True} if settings.head else {"num_classes": num_classes}
        self.model = from_timm(settings.name, settings.pretrained, image_size, **options)
        self.expect_pixels_as(settings.name)
        self.head = settings.head and _head(
            settings.head, self.model.feature_info.channels()[-1], num_classes
        )
        if settings.trained_layers is not None:
            freeze(self.model, settings.trained_layers, self._new_layers())
        self.train()

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, S, S) in 0..1 → (B, classes)."""
        output = self.model(self.scaled(images))
        if self.head:
            layout = getattr(self.model, "output_fmt", "NCHW")
            output = self.head(output[-1].mean(dim=timm.layers.get_spatial_dim(layout)))
        logits: Tensor = output
        return logits

    def scaled(self, images: Tensor) -> Tensor:
        """Steps 2 and 3 of the dance paper, or the normalisation that the weights were trained with."""
        if self.settings.truncate_at is not None:
            images = images.clamp(max=self.settings.truncate_at / 255)  # its equation 1
        if self.settings.scaling == "weights":
            return self.normalised(images)
        if self.settings.scaling == "min_max":
            images = images - images.amin(dim=(1, 2, 3), keepdim=True)
            images = images / images.amax(dim=(1, 2, 3), keepdim=True).clamp(min=1 / 255)
        return images * 2 - 1

    def rate_factors(self) -> dict[nn.Parameter, float]:
        return dict.fromkeys(
            {*self.parameters()} - {*self._new_layers().parameters()}, self.settings.rate_factor
        )

    def _new_layers(self) -> nn.Module:
        return self.head or self.model.get_classifier()

    def train(self, mode: bool = True) -> Self:
        """A frozen batch norm keeps its statistics too."""
        super().train(mode)
        for module in filter(is_frozen, self.model.modules()):
            module.eval()
        return self


def _head(settings: HeadSettings, channels: int, num_classes: int) -> nn.Module:
    dropout = nn.Dropout(settings.dropout)
    return nn.Sequential(dropout, classifier_head(channels, settings.units, settings.dropout, num_classes))
