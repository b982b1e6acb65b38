"""A method and its preprocessing, restated as one torch module that can be exported."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from bench.data.images import LUMA
from bench.errors import UserError
from bench.evaluation.calibration import LEAST_PROBABILITY, Calibration
from bench.export.classifiers import classifier_module
from bench.methods.base import Method
from bench.methods.blend import Blend
from bench.methods.extractors import Learnt, Pixels, Pretrained
from bench.methods.features import FeatureMethod
from bench.methods.network import NetworkMethod
from bench.methods.segmentation import Segmenter
from bench.methods.settings import PixelSettings
from bench.training.inspection import head_of


def resize(images: Tensor, height: int, width: int) -> Tensor:
    """(B, 3, H, W) levels, as `bench.data.images.resized` does it. ONNX has no resizing by area."""
    rows, columns = (torch.arange(side, dtype=torch.float32) for side in images.shape[2:])
    shrinks = (rows[-1] + 1 >= height) & (columns[-1] + 1 >= width)
    return (_weights(rows, height, shrinks) @ images @ _weights(columns, width, shrinks).T).round()


def _weights(pixels: Tensor, count: int, by_area: Tensor) -> Tensor:
    """(count, len(pixels)): how much of each old pixel goes into each new one."""
    step, new = (pixels[-1] + 1) / count, torch.arange(count, dtype=torch.float32)[:, None]
    area = (torch.minimum(pixels + 1, (new + 1) * step) - torch.maximum(pixels, new * step)).relu() / step
    centres = torch.minimum(((new + 0.5) * step - 0.5).relu(), pixels[-1])
    return torch.where(by_area, area, (1 - (pixels - centres).abs()).relu())


class Whole(nn.Module):
    """(B, H, W, 3) uint8 → (B, classes) probabilities, or (B, H, W) masks in 0..1. Folds are averaged."""

    def __init__(self, methods: Sequence[Method], calibrations: Sequence[Calibration | None]) -> None:
        super().__init__()
        setup = methods[0].setup
        if setup.preprocess:
            raise UserError(f"preprocess={setup.preprocess.name} runs in OpenCV, and ONNX cannot hold it.")
        self.members = nn.ModuleList(map(_module_of, methods))
        self.sizes = setup.required_sizes()
        self.gives_masks = setup.kind == "mask"
        self.calibrations = calibrations

    def forward(self, images: Tensor) -> Tensor:
        size = self.sizes.image_size
        levels = resize(images.permute(0, 3, 1, 2).float(), size, size)
        if self.sizes.image_height:
            levels = resize(levels, self.sizes.image_height, size)
        answers = [member(levels / 255) for member in self.members]
        mean = torch.stack(list(map(_calibrated, answers, self.calibrations))).mean(dim=0)
        if self.gives_masks:
            mean = nn.functional.interpolate(mean[:, None], images.shape[1:3], mode="bilinear")[:, 0]
        return mean


def _calibrated(probabilities: Tensor, calibration: Calibration | None) -> Tensor:
    if calibration is None:
        return probabilities
    return (calibration.scale * probabilities.clamp(min=LEAST_PROBABILITY).log()).softmax(dim=1)


def _module_of(method: Method) -> nn.Module:
    """From (B, 3, S, S) in 0..1."""
    if isinstance(method, Segmenter):
        return nn.Sequential(method.network, nn.Sigmoid())
    if isinstance(method, NetworkMethod):
        return nn.Sequential(method.network, nn.Softmax(dim=1))
    if isinstance(method, Blend):
        return WeightedMean(list(map(_module_of, method.members.values())), method.weights.tolist())
    if isinstance(method, FeatureMethod):
        return nn.Sequential(_features_module(method.extractor), classifier_module(method.fitted))
    raise UserError(
        "Only networks and feature classifiers of pictures can be exported. This model has steps "
        "that ONNX cannot hold, such as keypoints or time warping. Use predict, or "
        "bench.predict.load from Python."
    )


def _features_module(extractor: object) -> nn.Module:
    if isinstance(extractor, Pixels):
        return FlatPixels(extractor.settings)
    if isinstance(extractor, Pretrained):
        return nn.Sequential(extractor.network, nn.Flatten())
    if isinstance(extractor, Learnt):
        return HeadInputs(extractor.network)
    raise UserError(f"Features of the class {type(extractor).__name__} cannot be exported.")


class WeightedMean(nn.Module):
    def __init__(self, members: Sequence[nn.Module], weights: Sequence[float]) -> None:
        super().__init__()
        self.members, self.weights = nn.ModuleList(members), weights

    def forward(self, images: Tensor) -> Tensor:
        pairs = zip(self.members, self.weights, strict=True)
        return torch.stack([weight * member(images) for member, weight in pairs]).sum(dim=0)


class FlatPixels(nn.Module):
    def __init__(self, settings: PixelSettings) -> None:
        super().__init__()
        self.settings = settings

    def forward(self, images: Tensor) -> Tensor:
        pictures = images.permute(0, 2, 3, 1)
        if side := self.settings.corners:
            pictures = torch.cat([pictures[:, :side, :side], pictures[:, :side, -side:]], dim=2)
        values = ((pictures * torch.tensor(LUMA)).sum(dim=3) if self.settings.grey else pictures).flatten(1)
        if self.settings.standardise:
            values = values - values.mean(dim=1, keepdim=True)
            values = values / values.square().mean(dim=1, keepdim=True).sqrt().clamp(min=1 / 255)
        return values


class HeadInputs(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, images: Tensor) -> Tensor:
        seen: list[Any] = []
        with head_of(self.network).register_forward_pre_hook(lambda _, arguments: seen.append(arguments[0])):
            self.network(images)
        features: Tensor = seen[0].flatten(1)
        return features
