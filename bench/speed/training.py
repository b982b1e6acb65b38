"""Races in training. Both sides get the same split, network, sizes, augmentation and epochs."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from bench.console import counted, error_console
from bench.errors import UserError
from bench.experiment.job import Job
from bench.speed.course import Course, overridden, planned, timed, timed_runs
from bench.speed.inputs import TIMES, lay_out_photos
from bench.speed.record import Race, Timing

RECIPE = "task=mudra data=kokul-mudras model=gamnet"
PROBE_EPOCHS = 2
STEADY_EPOCHS = 3
SEGMENTER_IMAGES = 2000

History = list[dict[str, float]]


def whole(course: Course) -> Iterator[Race]:
    yield _whole_process(course, "Training", course.recipe(RECIPE))


def transfer(course: Course) -> Iterator[Race]:
    recipe = course.recipe("task=dance_form data=hackerearth-dance model=dance_resnet50")
    for seed in course.seeds:
        yield _whole_process(course, "Transfer learning", overridden(recipe, f"seed={seed}"))


def segmentation(course: Course) -> Iterator[Race]:
    recipe = "task=hand_segmentation data=hgr1 model=effunet_b0 augmentation=light"
    limit = f"model.budgets.quick.images_seen={SEGMENTER_IMAGES}"
    yield _whole_process(course, "Segmentation", course.recipe(f"{recipe} {limit}"))


def sweep(course: Course) -> Iterator[Race]:
    recipe = "task=sign_digits data=sl-digits model=gamnet,cnn model.adam_lr=1e-3,3e-3 seed=0,1,2"
    yield _whole_process(course, "Sweep", course.recipe(recipe))


def steady(course: Course) -> Iterator[Race]:
    """Training alone, where the peer reads files that are already at the right size."""
    recipe, size = course.recipe(RECIPE), course.steady_size
    recipe = _sized(recipe, _followable(recipe)[0], image_size=size)
    race = _race(course, f"Steady training, {size} px", recipe, STEADY_EPOCHS, resized_to=size)
    assert race.usual
    race.speedup = (race.ours.images_per_second or 0) / (race.usual.images_per_second or 1)
    race.remark = "The ratio is of images a second, after the first epoch."
    yield race


def _whole_process(course: Course, name: str, recipe: Sequence[str]) -> Race:
    """From the command to the test score, from the photos as they are published."""
    job, *others = _followable(recipe)
    sizes = job.config.model.budgets[job.config.budget]
    epochs = sizes.epochs or (sizes.images_seen or 0) // len(job.data.folds[0].parts["train"])
    race = _race(course, name, recipe, max(PROBE_EPOCHS, epochs))

    def on_more() -> Timing:
        """The images seen stay as they are, as under any `quick` budget."""
        seen = race.ours.images_seen or 0
        if others:
            seeds = TIMES * len({one.config.seed for one in (job, *others)})
            more = overridden(recipe, f"seed=range({seeds})")
            seen //= TIMES * (len(others) + 1)
        else:
            more = [word for word in recipe if not word.startswith(("data=", "data."))]
            more += ["data=csv", f"data.path={course.tenfold_table(job)}", "data.leave_out=true"]
        return _ours(course, _sized(more, job, images_seen=max(1, seen), epochs="null"))

    race.tenfold = course.tenfold(on_more)
    return race


def _race(
    course: Course, name: str, recipe: Sequence[str], epochs: int, resized_to: int | None = None
) -> Race:
    first = planned(recipe)[0]
    probe, lasting = (_sized(recipe, first, epochs=own, images_seen="null") for own in (PROBE_EPOCHS, epochs))
    photos, tried = lay_out_photos(first, course.folder(), resized_to), dict[int, Timing]()
    for workers in course.workers if len(course.workers) > 1 else ():
        error_console.print(f"Trying the usual way with {workers} workers", style="dim")
        tried[workers] = _usual(course, planned(probe)[:1], photos, workers)
    best = max(tried, key=lambda workers: tried[workers].images_per_second or 0, default=course.workers[0])
    error_console.print(f"Timing the usual way with {best} workers, then ours", style="dim")
    usual = _usual(course, planned(lasting), photos, best)
    return Race(
        name=name, overrides=list(recipe), ours=_ours(course, lasting), usual=usual, tried=[*tried.values()]
    )


def _sized(recipe: Sequence[str], job: Job, **sizes: object) -> list[str]:
    return overridden(
        recipe, *(f"model.budgets.{job.config.budget}.{key}={own}" for key, own in sizes.items())
    )


def _ours(course: Course, recipe: Sequence[str]) -> Timing:
    timing, records = timed_runs(recipe, course.folder())
    histories = [record.fits[0].history for record in records]
    return _with_work(timing, histories, sum(records[0].split.samples.values()))


def _usual(course: Course, jobs: Sequence[Job], photos: Path, workers: int) -> Timing:
    folder = course.folder()
    trials = [folder / f"trial{number}.json" for number in range(len(jobs))]
    for job, trial in zip(jobs, trials, strict=True):
        trial.write_text(json.dumps({**job.config.effective(), "photos": str(photos), "workers": workers}))
    timing = timed(
        "bench.speed.peers.training", ["-m", f"+trial={','.join(one.name for one in trials)}"], folder
    )
    results = [json.loads(trial.with_suffix(".result").read_bytes()) for trial in trials]
    timing.setting, timing.accuracy = counted(workers, "worker"), fmean(result["score"] for result in results)
    return _with_work(timing, [result["epochs"] for result in results], len(jobs[0].data.rows))


def _with_work(timing: Timing, histories: Sequence[History], photos: int) -> Timing:
    if later := [epoch for history in histories for epoch in history[1:]]:
        timing.images_per_second = sum(one["images"] for one in later) / sum(one["seconds"] for one in later)
    timing.images_seen = int(sum(epoch["images"] for history in histories for epoch in history))
    jobs = f"{len(histories)} jobs, " * (len(histories) > 1)
    timing.work = f"{jobs}{photos:,} photos, {timing.images_seen:,} seen"
    return timing


def _followable(recipe: Sequence[str]) -> list[Job]:
    jobs = planned(recipe)
    for job in jobs:
        config = job.config
        plain = not (config.preprocess or config.splits_copies or config.robustness or config.search)
        known = config.augmentation.name in ("light", "flip_rotate") and config.optimizer.name == "adam"
        one_split = job.data is jobs[0].data and len(job.data.folds) == 1
        if not (
            plain and known and one_split and config.device == "auto" and "network" in config.model.arguments
        ):
            raise UserError(
                "The peer is written for networks on one plain split, with augmentation=light or "
                "flip_rotate, Adam and device=auto."
            )
    return jobs
