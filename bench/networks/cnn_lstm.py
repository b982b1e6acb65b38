"""The CNN-LSTM of the Natya Shastra paper (doi:10.18280/ria.370317), section 4.4."""

from typing import Any

import torch
from torch import Tensor, nn

from bench.networks.settings import CnnLstmSettings


class CnnLstm(nn.Module):
    def __init__(
        self, num_classes: int, image_size: int, channels: int, motion_features: int, **arguments: Any
    ) -> None:
        super().__init__()
        settings = CnnLstmSettings(**arguments)
        c1, c2, c3 = settings.filters
        self.cnn = nn.Sequential(
            *(nn.Conv2d(channels, c1, 3, padding=1), nn.ReLU(inplace=True)),  # equation 11
            *(nn.Conv2d(c1, c2, 3, padding=1), nn.ReLU(inplace=True)),
            *(nn.Conv2d(c2, c3, 3, padding=1), nn.MaxPool2d(2), nn.ReLU(inplace=True)),  # equation 12
        )
        self.dense = nn.Sequential(nn.Linear(c3 * (image_size // 2) ** 2, settings.dense), nn.ReLU())
        self.motion = nn.Sequential(nn.Linear(motion_features, settings.motion), nn.ReLU())
        self.lstm = nn.LSTM(settings.dense + settings.motion, settings.lstm, batch_first=True)  # 13 to 17
        self.head = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(settings.lstm, settings.head),
            nn.ReLU(),
            nn.Linear(settings.head, num_classes),
        )

    def appearance(self, pictures: Tensor) -> Tensor:
        """(N, S, S, channels) uint8 → (N, dense)."""
        maps = self.cnn((pictures.permute(0, 3, 1, 2).float() - 64) / 64)
        features: Tensor = self.dense(maps.permute(0, 2, 3, 1).flatten(1))
        return features

    def forward(self, pictures: Tensor, motion: Tensor) -> Tensor:
        """(B, T, S, S, channels) uint8 and (B, T, motion_features) → (B, classes)."""
        seen = self.appearance(pictures.flatten(0, 1)).unflatten(0, pictures.shape[:2])
        steps = torch.cat([seen, self.motion(motion)], dim=2)
        with torch.autocast(steps.device.type, enabled=False):  # a cell's state is a running sum
            outputs = self.lstm(steps.float())[0]
        logits: Tensor = self.head(outputs.mean(dim=1))
        return logits
