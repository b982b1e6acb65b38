"""The convolutional layers that GAMNet and the plain CNN share."""

from collections.abc import Sequence

from torch import Tensor, nn


class Trunk(nn.Module):
    """Stages of 3×3 convolution, ReLU and 2×2 max-pooling, then a flatten."""

    def __init__(self, channels: Sequence[int], image_size: int) -> None:
        super().__init__()
        self.stages = nn.Sequential()
        side, depth = image_size, 3
        for width in channels:
            # Max-pooling and ReLU commute, and pooling first leaves a quarter of the values.
            self.stages.extend([nn.Conv2d(depth, width, 3), nn.MaxPool2d(2), nn.ReLU(inplace=True)])
            side, depth = (side - 2) // 2, width
        self.out_features = side * side * depth

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, S, S) in 0..1 → (B, out_features)."""
        maps: Tensor = self.stages((images - 0.5) * 4)
        return maps.permute(0, 2, 3, 1).flatten(1)  # no copy in the channels-last layout


def classifier_head(in_features: int, units: int, dropout: float, num_classes: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(in_features, units), nn.ReLU(), nn.Dropout(dropout), nn.Linear(units, num_classes)
    )
