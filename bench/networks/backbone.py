"""Any of timm's networks, with its own head or a new one, trained whole or in its last layers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import timm
import torch
from torch import Tensor, nn

from bench.errors import UserError, did_you_mean
from bench.networks.frozen import freeze, is_frozen
from bench.networks.settings import BackboneSettings, HeadSettings
from bench.networks.trunk import classifier_head


class Backbone(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self, num_classes: int, image_size: int, **arguments: Any) -> None:
        super().__init__()
        self.settings = settings = BackboneSettings(**arguments)
        self.model = _create(settings, num_classes, image_size)
        expected = timm.data.resolve_model_data_config(self.model)
        for statistic in ("mean", "std"):
            self.register_buffer(statistic, torch.tensor(expected[statistic]).view(1, 3, 1, 1))
        self.head = settings.head and _head(
            settings.head, self.model.feature_info.channels()[-1], num_classes
        )
        if settings.trained_layers is not None:
            freeze(self.model, settings.trained_layers, self.head or self.model.get_classifier())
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
            return (images - self.mean) / self.std
        if self.settings.scaling == "min_max":
            images = images - images.amin(dim=(1, 2, 3), keepdim=True)
            images = images / images.amax(dim=(1, 2, 3), keepdim=True).clamp(min=1 / 255)
        return images * 2 - 1

    def train(self, mode: bool = True) -> Self:
        """A frozen batch norm keeps its statistics too."""
        super().train(mode)
        for module in filter(is_frozen, self.model.modules()):
            module.eval()
        return self


def _head(settings: HeadSettings, channels: int, num_classes: int) -> nn.Module:
    dropout = nn.Dropout(settings.dropout)
    return nn.Sequential(dropout, classifier_head(channels, settings.units, settings.dropout, num_classes))


def _create(settings: BackboneSettings, num_classes: int, image_size: int) -> Any:
    check_timm_name(settings.name)
    published = timm.get_pretrained_cfg(settings.name)
    options: dict[str, Any] = {"features_only": True} if settings.head else {"num_classes": num_classes}
    if published and published.fixed_input_size:
        options["img_size"] = image_size
    with explained_download(settings.name, settings.pretrained):
        return timm.create_model(settings.name, pretrained=settings.pretrained, **options)


def check_timm_name(name: str) -> None:
    known = {*timm.list_models(), *timm.list_models(include_tags=True), *timm.list_pretrained()}
    if name not in known:
        raise UserError(f"timm has no model '{name}'. {did_you_mean(name, known)}")


@contextmanager
def explained_download(name: str, pretrained: bool) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's errors share no narrower base
        if not pretrained or isinstance(error, UserError):
            raise
        raise UserError(
            f"Cannot load the pretrained weights of {name}: {str(error).strip().partition(chr(10))[0]}\n"
            "They come from huggingface.co on first use.\n"
            "To train from scratch, add model.network.pretrained=false."
        ) from error
