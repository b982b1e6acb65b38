"""The peer: a run's network, sizes, augmentation and optimizer, trained the usual way.

That is ImageFolder, torchvision transforms, a DataLoader and Lightning's defaults. It takes our network
class as it is, so it shares the network's own savings, and its frozen layers get no gradients.
It is a Hydra application: `python -m bench.speed.peers.training -m +trial=0.json,1.json`.
"""

import json
import time
from pathlib import Path
from typing import Any

import hydra
import lightning.pytorch as lightning
import torch
from hydra.utils import instantiate
from omegaconf import DictConfig
from PIL import Image
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from torchvision import tv_tensors
from torchvision.datasets import ImageFolder
from torchvision.transforms import v2 as transforms


class Classifier(lightning.LightningModule):
    def __init__(self, trial: dict[str, Any], classes: int) -> None:
        super().__init__()
        self.trial = trial
        method, size = trial["model"]["method"], trial["sizes"]["image_size"]
        self.network = instantiate(method["network"], num_classes=classes, image_size=size, _convert_="all")
        self.epochs: list[dict[str, float]] = []
        self.hits = self.trials = 0

    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        smoothing = self.trial["model"]["method"]["label_smoothing"]
        return nn.functional.cross_entropy(logits, targets, label_smoothing=smoothing)

    def configure_optimizers(self) -> Any:
        settings = self.trial["optimizer"]
        optimizer = torch.optim.Adam(self.parameters(), settings["lr"])
        if settings["plateau"]:
            plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, **settings["plateau"])
            return {"optimizer": optimizer, "lr_scheduler": plateau, "monitor": "val_loss"}
        steps = int(self.trainer.estimated_stepping_batches)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, settings["lr"], total_steps=steps, pct_start=settings["warmup"], cycle_momentum=False
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def on_train_epoch_start(self) -> None:
        self.started, self.images = time.perf_counter(), 0

    def training_step(self, batch: tuple[Tensor, Tensor]) -> Any:
        self.images += len(batch[0])
        return self.loss(self.network(batch[0]), batch[1])

    def on_validation_start(self) -> None:
        if not self.trainer.sanity_checking:
            self.epochs.append({"images": self.images, "seconds": time.perf_counter() - self.started})

    def validation_step(self, batch: tuple[Tensor, Tensor]) -> None:
        self.log("val_loss", self.loss(self.network(batch[0]), batch[1]))

    def test_step(self, batch: tuple[Tensor, Tensor]) -> None:
        self.hits += int((self.network(batch[0]).argmax(dim=1) == batch[1]).sum())
        self.trials += len(batch[1])


class Segmenter(Classifier):
    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        wanted = targets.float()
        dice = (2 * (logits.sigmoid() * wanted).sum() + 1) / (logits.sigmoid().sum() + wanted.sum() + 1)
        return nn.functional.binary_cross_entropy_with_logits(logits, wanted) + 1 - dice

    def test_step(self, batch: tuple[Tensor, Tensor]) -> None:
        """One photo, at its mask's own size."""
        logits, wanted = self.network(batch[0])[None], batch[1].bool()
        found = nn.functional.interpolate(logits, wanted.shape[1:], mode="bilinear")[0] > 0
        self.hits += int((found & wanted).sum())
        self.trials += int((found | wanted).sum())


class WithMasks(Dataset[tuple[Tensor, Tensor]]):
    def __init__(self, folder: Path, transform: Any, whole_masks: bool) -> None:
        self.paths, self.transform, self.whole_masks = sorted(folder.rglob("*.jpg")), transform, whole_masks

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        path = self.paths[index]
        mask = tv_tensors.Mask(Image.open(path.with_suffix(".mask")).convert("L")).clamp(max=1)
        photo, moved = self.transform(Image.open(path).convert("RGB"), tv_tensors.Mask(mask))
        return photo, (mask if self.whole_masks else moved)[0]


def augmentations(policy: dict[str, Any]) -> list[Any]:
    bilinear = transforms.InterpolationMode.BILINEAR
    if policy["name"] == "flip_rotate":
        return [
            transforms.RandomHorizontalFlip(),
            transforms.RandomRotation(policy["geometry"]["rotation"], bilinear),
        ]
    shift, scale = (policy["shift"], policy["shift"]), (1 - policy["scale"], 1 + policy["scale"])
    return [
        transforms.RandomAffine(policy["rotation"], shift, scale, interpolation=bilinear),
        transforms.ColorJitter(policy["brightness"], policy["contrast"]),
    ]


def train_and_test(trial: dict[str, Any]) -> dict[str, Any]:
    lightning.seed_everything(trial["seed"])
    augment, has_masks = augmentations(trial["augmentation"]), trial["task"]["kind"] == "mask"
    size, workers = trial["sizes"]["image_size"], trial["workers"]

    def loader(part: str) -> DataLoader[Any]:
        train = part == "train"
        as_tensor = [transforms.ToImage(), transforms.ToDtype(torch.float32, scale=True)]
        steps = transforms.Compose([transforms.Resize((size, size)), *augment * train, *as_tensor])
        folder, whole_masks = Path(trial["photos"], part), has_masks and part == "test"
        return DataLoader(
            WithMasks(folder, steps, whole_masks) if has_masks else ImageFolder(folder, steps),
            1 if whole_masks else trial["sizes"]["batch_size"],
            shuffle=train,
            drop_last=train,
            num_workers=workers,
            persistent_workers=workers > 0,
        )

    model = (Segmenter if has_masks else Classifier)(
        trial, len(list(Path(trial["photos"], "train").iterdir()))
    )
    trainer = lightning.Trainer(max_epochs=trial["sizes"]["epochs"], devices=1)
    trainer.fit(model, loader("train"), loader("val"))
    trainer.test(model, loader("test"))
    return {"score": model.hits / model.trials, "epochs": model.epochs}


@hydra.main(version_base="1.3", config_path=None)
def main(config: DictConfig) -> None:
    trial = Path(config.trial)
    trial.with_suffix(".result").write_text(json.dumps(train_and_test(json.loads(trial.read_bytes()))))


if __name__ == "__main__":
    main()
