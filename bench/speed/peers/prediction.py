"""The peer of `predict`: a plain PIL and timm loop, in batches, with a run's weights.

Run as `python -m bench.speed.peers.prediction MODEL_DIR PHOTOS_DIR OUT.csv`.
"""

import json
import sys
from pathlib import Path

import timm
import torch
from PIL import Image
from safetensors.torch import load_file
from torchvision import transforms

BATCH = 64


def main(folder: Path, photos: Path, out: Path) -> None:
    stored = json.loads((folder / "method.json").read_bytes())
    weights = load_file(folder / "weights.safetensors")
    classes, size = stored["setup"]["classes"], stored["setup"]["sizes"]["image_size"]
    normalise = transforms.Normalize(weights.pop("mean").flatten(), weights.pop("std").flatten())
    prepare = transforms.Compose([transforms.Resize((size, size)), transforms.ToTensor(), normalise])
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = timm.create_model(stored["method"]["network"]["name"], num_classes=len(classes)).to(device).eval()
    model.load_state_dict({name.removeprefix("model."): value for name, value in weights.items()})
    paths = sorted(photos.rglob("*.jpg"))
    with torch.inference_mode(), out.open("w") as table:
        print("id,prediction", file=table)
        for start in range(0, len(paths), BATCH):
            block = paths[start : start + BATCH]
            answers = model(
                torch.stack([prepare(Image.open(path).convert("RGB")) for path in block]).to(device)
            )
            for path, answer in zip(block, answers.argmax(dim=1).tolist(), strict=True):
                print(path.name, classes[answer], sep=",", file=table)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
