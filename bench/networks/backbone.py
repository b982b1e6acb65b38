"""Any of timm's classifiers, with the input normalisation that its weights expect."""

from typing import Any

import timm
import torch
from torch import Tensor, nn

from bench.errors import UserError, did_you_mean
from bench.networks.settings import BackboneSettings


class Backbone(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self, num_classes: int, image_size: int, **arguments: Any) -> None:
        super().__init__()
        self.model = _create(BackboneSettings(**arguments), num_classes, image_size)
        expected = timm.data.resolve_model_data_config(self.model)
        for statistic in ("mean", "std"):
            self.register_buffer(statistic, torch.tensor(expected[statistic]).view(1, 3, 1, 1))

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, S, S) in 0..1 → (B, classes)."""
        logits: Tensor = self.model((images - self.mean) / self.std)
        return logits


def _create(settings: BackboneSettings, num_classes: int, image_size: int) -> nn.Module:
    name = settings.name
    known = {*timm.list_models(), *timm.list_models(include_tags=True), *timm.list_pretrained()}
    if name not in known:
        raise UserError(f"timm has no model '{name}'. {did_you_mean(name, known)}")
    published = timm.get_pretrained_cfg(name)
    size: dict[str, Any] = {"img_size": image_size} if published and published.fixed_input_size else {}
    try:
        model: nn.Module = timm.create_model(
            name, pretrained=settings.pretrained, num_classes=num_classes, **size
        )
    except Exception as error:  # the hub's errors share no narrower base
        if not settings.pretrained:
            raise
        raise UserError(
            f"Cannot load the pretrained weights of {name}: {str(error).strip().partition(chr(10))[0]}\n"
            "They come from huggingface.co on first use.\n"
            "To train from scratch, add model.network.pretrained=false."
        ) from error
    return model
