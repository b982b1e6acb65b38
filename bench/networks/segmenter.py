"""Any decoder of segmentation-models-pytorch on any of timm's encoders. The default is EfficientNet-UNet."""

import logging
from typing import Any

import segmentation_models_pytorch as smp
from torch import Tensor, nn

from bench.errors import UserError
from bench.networks.pretrained import OnPretrained, explained_download
from bench.networks.settings import EncoderDecoderSettings


class EncoderDecoder(OnPretrained):
    def __init__(self, num_classes: int, image_size: int, **arguments: Any) -> None:
        super().__init__()
        self.settings = settings = EncoderDecoderSettings(**arguments)
        options: dict[str, Any] = {}
        if settings.decoder in ("unet", "unetplusplus", "manet"):
            # The paper upsamples bilinearly, where the library's default is the nearest pixel.
            options = {"decoder_channels": settings.channels, "decoder_interpolation": "bilinear"}
        logging.getLogger("timm.models._builder").setLevel(logging.ERROR)  # it lists the unused classifier
        with explained_download(settings.encoder, settings.pretrained):
            try:
                self.model = smp.create_model(
                    settings.decoder, f"tu-{settings.encoder}", settings.pretrained or None, **options
                )
            except (ValueError, AssertionError) as error:
                raise UserError(f"Cannot put {settings.decoder} on {settings.encoder}: {error}") from error
        self.expect_pixels_as(settings.encoder)

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, H, W) in 0..1 → (B, H, W) logits."""
        logits: Tensor = self.model(self.normalised(images))
        return logits[:, 0]

    def rate_factors(self) -> dict[nn.Parameter, float]:
        return dict.fromkeys(self.model.encoder.parameters(), self.settings.rate_factor)
