"""Time to accuracy: the plain CNN against fastai's `fine_tune` of a pretrained ResNet-18."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.console import error_console
from bench.speed.course import Course, planned, timed, timed_runs
from bench.speed.inputs import lay_out_photos
from bench.speed.record import Race, Timing

TASKS = ("task=mudra data=kokul-mudras", "task=sign_digits data=sl-digits")
BACKBONE = "resnet18.tv_in1k"
"""The weights that fastai takes from torchvision."""
EPOCHS = 4
SIZES = (96, 160, 224)
RATES = (2e-3, 1e-2)


def accuracy(course: Course) -> Iterator[Race]:
    for recipe in dict.fromkeys(tuple(course.recipe(f"{task} model=cnn")) for task in TASKS):
        job, tried = planned(recipe)[0], list[Timing]()
        photos = lay_out_photos(job, course.folder())
        usual = course.if_installed("fastai", partial(_tuned_fastai, course, photos, tried))
        ours = timed_runs(recipe, course.folder())[0]
        ours.work = f"{len(job.data.rows):,} photos"
        name = f"Time to accuracy, {job.config.task.name}"
        yield Race(name=name, overrides=list(recipe), peer="fastai", ours=ours, usual=usual, tried=tried)


def _tuned_fastai(course: Course, photos: Path, tried: list[Timing]) -> Timing:
    """The rate is chosen at the smallest size, and then the size. Only the chosen run's time counts."""

    def trial(size: int, rate: float) -> Timing:
        setting, folder = f"{size} px, rate {rate:g}", course.folder()
        error_console.print(f"Trying fastai at {setting}", style="dim")
        timing = timed("bench.speed.peers.fine_tuning", [photos, BACKBONE, size, rate, EPOCHS], folder)
        scores = json.loads((folder / "scores.json").read_bytes())
        tried.append(timing.model_copy(update={"setting": setting, **scores}))
        return tried[-1]

    def merit(timing: Timing) -> tuple[float, float]:
        return timing.val_accuracy or 0, -timing.seconds

    rate = max(RATES, key=lambda rate: merit(trial(SIZES[0], rate)))
    for size in SIZES[1:]:
        trial(size, rate)
    return max(tried, key=merit)
