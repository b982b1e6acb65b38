"""Our segmenter. A vision transformer's tokens say what is skin, and a CNN's first layers where it ends."""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from bench.errors import UserError
from bench.networks.pretrained import OnPretrained, from_timm
from bench.networks.settings import TokenUnetSettings

TOKEN_SIDE = 16
"""Pixels of the picture, whatever the encoder's patch is."""
WIDTHS = (16, 32, 64, 128)
"""At a half, a quarter, an eighth and a sixteenth of the picture's size."""
TAPS = 3


class TokenUnet(OnPretrained):
    def __init__(self, num_classes: int, image_size: int, **arguments: Any) -> None:
        super().__init__()
        self.settings = settings = TokenUnetSettings(**arguments)
        self.encoder = _encoder(settings, image_size)
        self.expect_pixels_as(settings.encoder)
        self.from_tokens = _convolution(TAPS * self.encoder.embed_dim, WIDTHS[-1], kernel=1)
        self.edges = from_timm(
            settings.edges, settings.pretrained, image_size, features_only=True, out_indices=(0, 1, 2)
        )
        if self.edges.feature_info.reduction() != [2, 4, 8]:
            raise UserError(f"The first three stages of {settings.edges} do not each halve the picture.")
        skips = self.edges.feature_info.channels()[::-1]
        self.up = nn.ModuleList(
            nn.Sequential(_convolution(coarse + skip, fine), _convolution(fine, fine))
            for (coarse, fine), skip in zip(pairwise(WIDTHS[::-1]), skips, strict=True)
        )
        self.to_pixels = nn.Sequential(nn.Conv2d(WIDTHS[0], 4, 3, padding=1), nn.PixelShuffle(2))

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, H, W) in 0..1 → (B, H, W) logits."""
        images = self.normalised(images)
        patch = self.encoder.patch_embed.patch_size[0]
        shown = interpolate(
            images, [side // TOKEN_SIDE * patch for side in images.shape[2:]], mode="bilinear"
        )
        tokens = self.encoder.forward_intermediates(shown, TAPS, norm=True, intermediates_only=True)
        maps = self.from_tokens(torch.cat(tokens, dim=1).contiguous(memory_format=torch.channels_last))
        for stage, detail in zip(self.up, reversed(self.edges(images)), strict=True):
            maps = stage(torch.cat([interpolate(maps, scale_factor=2, mode="bilinear"), detail], dim=1))
        logits: Tensor = self.to_pixels(maps)
        return logits[:, 0]

    def rate_factors(self) -> dict[nn.Parameter, float]:
        of_tokens = dict.fromkeys(self.encoder.parameters(), self.settings.rate_factor)
        return of_tokens | dict.fromkeys(self.edges.parameters(), self.settings.edges_rate_factor)


def _encoder(settings: TokenUnetSettings, image_size: int) -> Any:
    encoder = from_timm(
        settings.encoder, settings.pretrained, image_size, num_classes=0, dynamic_img_size=True
    )
    if len(encoder.blocks) < settings.blocks:
        raise UserError(f"{settings.encoder} has only {len(encoder.blocks)} blocks.")
    encoder.blocks = encoder.blocks[: settings.blocks]
    encoder.requires_grad_(False)
    for part in (encoder.blocks[settings.frozen_blocks :], encoder.norm):
        part.requires_grad_(True)
    return encoder


def _convolution(depth: int, width: int, kernel: int = 3) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(depth, width, kernel, padding=kernel // 2, bias=False), nn.BatchNorm2d(width), nn.ReLU(True)
    )
