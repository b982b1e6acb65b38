"""The peer: a run's network, sizes, augmentation and optimizer, trained the usual way.

That is ImageFolder, torchvision transforms, a DataLoader and Lightning's defaults. It takes our network
class as it is, so it shares the network's own savings, and its frozen layers get no gradients.
It is a Hydra application: `python -m bench.speed.usual -m +trial=0.json,1.json`.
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
from torch import Tensor, nn
from torch.utils.data import DataLoader
from torchvision import transforms
from torchvision.datasets import ImageFolder


class Classifier(lightning.LightningModule):
    def __init__(self, trial: dict[str, Any], classes: int) -> None:
        super().__init__()
        self.trial = trial
        method, size = trial["model"]["method"], trial["sizes"]["image_size"]
        self.network = instantiate(method["network"], num_classes=classes, image_size=size, _convert_="all")
        self.loss = nn.CrossEntropyLoss(label_smoothing=method["label_smoothing"])
        self.epochs: list[dict[str, float]] = []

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
        self.log("accuracy", (self.network(batch[0]).argmax(dim=1) == batch[1]).float().mean())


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
    augment, size, workers = (
        augmentations(trial["augmentation"]),
        trial["sizes"]["image_size"],
        trial["workers"],
    )

    def loader(part: str) -> DataLoader[Any]:
        train = part == "train"
        steps = [transforms.Resize((size, size)), *(augment if train else []), transforms.ToTensor()]
        return DataLoader(
            ImageFolder(Path(trial["photos"], part), transforms.Compose(steps)),
            trial["sizes"]["batch_size"],
            shuffle=train,
            drop_last=train,
            num_workers=workers,
            persistent_workers=workers > 0,
        )

    model = Classifier(trial, len(ImageFolder(Path(trial["photos"], "train")).classes))
    trainer = lightning.Trainer(max_epochs=trial["sizes"]["epochs"], devices=1)
    trainer.fit(model, loader("train"), loader("val"))
    [scores] = trainer.test(model, loader("test"))
    return {"accuracy": scores["accuracy"], "epochs": model.epochs}


@hydra.main(version_base="1.3", config_path=None)
def main(config: DictConfig) -> None:
    trial = Path(config.trial)
    trial.with_suffix(".result").write_text(json.dumps(train_and_test(json.loads(trial.read_bytes()))))


if __name__ == "__main__":
    main()
