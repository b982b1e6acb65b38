"""The 1D-CNN of Maashi et al. 2024 (doi:10.3934/math.2024457), section 3.1: convolution, ReLU and pooling."""

from typing import Any

from torch import Tensor, nn

from bench.networks.settings import Cnn1dSettings


class Cnn1d(nn.Module):
    """Reads a picture as a signal that runs down its rows."""

    def __init__(self, num_classes: int, image_size: int, **arguments: Any) -> None:
        super().__init__()
        settings = Cnn1dSettings(**arguments)
        self.stages = nn.Sequential()
        length, depth = image_size, 3 * image_size
        for _ in range(settings.stages):
            convolution = nn.Conv1d(depth, settings.filters, settings.kernel, padding="same")
            self.stages.extend([convolution, nn.MaxPool1d(2), nn.ReLU(inplace=True)])
            length, depth = length // 2, settings.filters
        self.dense = nn.Sequential(
            nn.Flatten(),
            nn.Dropout(settings.dropout),
            nn.Linear(length * depth, settings.features),
            nn.ReLU(),
        )
        self.head = nn.Linear(settings.features, num_classes)

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, S, S) → (B, classes). A row's pixels and colours are the channels."""
        centred = images - images.mean(dim=(2, 3), keepdim=True)
        standard = centred / (centred.square().mean(dim=(1, 2, 3), keepdim=True) + 1e-4).sqrt()
        signal = standard.permute(0, 2, 3, 1).flatten(2).mT
        logits: Tensor = self.head(self.dense(self.stages(signal)))
        return logits
