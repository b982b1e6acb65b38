"""What all networks share that start from one of timm's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import timm
import torch
from torch import Tensor, nn

from bench.errors import UserError, did_you_mean


class OnPretrained(nn.Module):
    mean: Tensor
    std: Tensor

    def expect_pixels_as(self, name: str) -> None:
        published = timm.get_pretrained_cfg(name) or timm.models.PretrainedCfg()
        for statistic in ("mean", "std"):
            self.register_buffer(statistic, torch.tensor(getattr(published, statistic)).view(1, 3, 1, 1))

    def normalised(self, images: Tensor) -> Tensor:
        """From 0..1 to what the weights were trained on."""
        return (images - self.mean) / self.std


def from_timm(name: str, pretrained: bool, image_size: int, **options: Any) -> Any:
    with explained_download(name, pretrained):
        published = timm.get_pretrained_cfg(name)
        if published and published.fixed_input_size:
            options["img_size"] = image_size
        return timm.create_model(name, pretrained=pretrained, **options)


@contextmanager
def explained_download(name: str, pretrained: bool) -> Iterator[None]:
    known = {*timm.list_models(), *timm.list_models(include_tags=True), *timm.list_pretrained()}
    if name not in known:
        raise UserError(f"timm has no model '{name}'. {did_you_mean(name, known)}")
    try:
        yield
    except Exception as error:  # the hub's errors share no narrower base
        if not pretrained or isinstance(error, UserError):
            raise
        raise UserError(
            f"Cannot load the pretrained weights of {name}: {str(error).strip().partition(chr(10))[0]}\n"
            "They come from huggingface.co on first use.\n"
            "To train from scratch, set the network's own key, as in model.network.pretrained=false."
        ) from error
