"""fastai as its tutorials use it, without flips, which would change what a hand says.

Run as `python -m bench.speed.peers.fine_tuning PHOTOS_DIR BACKBONE SIZE RATE EPOCHS`.
"""

import json
import sys
from pathlib import Path

from fastai.vision import all as fastai


def main(photos: str, backbone: str, size: str, rate: str, epochs: str) -> None:
    fastai.set_seed(0)
    loaders = fastai.ImageDataLoaders.from_folder(
        photos,
        valid="val",
        bs=32,
        item_tfms=fastai.Resize(int(size)),
        batch_tfms=fastai.aug_transforms(do_flip=False),
    )
    learner = fastai.vision_learner(loaders, backbone, metrics=fastai.accuracy, path=".")
    with learner.no_bar():
        learner.fine_tune(int(epochs), float(rate))
        scores = {"val_accuracy": learner.final_record[-1]}
        test = loaders.test_dl(fastai.get_image_files(Path(photos, "test")), with_labels=True)
        scores["accuracy"] = learner.validate(dl=test)[1]
    Path("scores.json").write_text(json.dumps(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
