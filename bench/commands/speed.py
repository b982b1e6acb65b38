"""`speed`: timings side by side with the usual way of training."""

import json
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bench.code_digest import library_versions
from bench.console import console, number_table
from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.experiment.config import Config
from bench.experiment.resources import hardware
from bench.speed.predicting import predicting_race
from bench.speed.races import Race, steady_state, usual_worker_counts, whole_process

RECIPE = ("task=mudra", "data=kokul-mudras", "model=gamnet")
TRANSFER_RECIPE = ("task=dance_form", "data=hackerearth-dance", "model=dance_resnet50")
PREDICT_RECIPE = ("task=mudra", "data=kokul-mudras", "model=resnet18")
SWEEP_RECIPE = (
    "task=sign_digits",
    "data=sl-digits",
    "model=gamnet,cnn",
    "model.adam_lr=1e-3,3e-3",
    "seed=0,1,2",
)


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench speed",
        description="Time GAMNet on the mudra photos against ImageFolder, torchvision transforms and "
        "Lightning's defaults. It takes about 15 minutes on two cores; keep the machine otherwise idle.",
    )
    parser.add_argument(
        "overrides", nargs="*", metavar="key=value", help="such as precision=fp32 or model=cnn"
    )
    parser.add_argument(
        "--only",
        choices=["whole", "steady", "transfer", "sweep", "predict", "dtw"],
        help="one of those two; or the dance paper's ResNet-50 (9 minutes a seed), a sweep, predict, or DTW",
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], metavar="N", help="for transfer")
    parser.add_argument("--steady-size", type=int, default=224, metavar="PX", help="default: 224")
    parser.add_argument("--workers", type=int, nargs="+", metavar="N", help="the peer's worker counts to try")
    parser.add_argument("--out", type=Path, default=Path("outputs", "speed.json"), metavar="FILE")
    options = parser.parse_intermixed_args(arguments)
    if options.only == "dtw":
        return _race_dtw(options.out)
    composer = Composer()
    recipe = {"transfer": TRANSFER_RECIPE, "sweep": SWEEP_RECIPE, "predict": PREDICT_RECIPE}.get(
        options.only, RECIPE
    )
    overrides = list({word.partition("=")[0]: word for word in (*recipe, *options.overrides)}.values())
    if options.only == "predict":
        return _race_predict(overrides, options.out)
    configs = [composer.config(job) for job in composer.expand(overrides, multirun=options.only == "sweep")]
    _check_that_the_peer_can_follow(configs)

    workers, races = options.workers or usual_worker_counts(), []
    if options.only == "transfer":
        for seed in options.seeds:
            races.append(whole_process([*overrides, f"seed={seed}"], workers))
            workers = [races[-1].workers]
    if options.only in (None, "whole", "sweep"):
        races.append(whole_process(overrides, workers))
    if options.only in (None, "steady"):
        races.append(steady_state(overrides, workers, options.steady_size))
    for race in races:
        _print(race)
    _write_record(options.out, overrides, races)
    console.print(f"Record ({configs[0].data.name}): {options.out}")
    return 0


def _race_predict(overrides: Sequence[str], out: Path) -> int:
    race = predicting_race(overrides)
    console.print(
        f"{race.photos:,} photos: ours {race.our_seconds:.1f} s, the usual loop {race.peer_seconds:.1f} s, "
        f"{race.peer_seconds / race.our_seconds:.1f}×. The answers agree on {race.agreement:.1%}."
    )
    _write_record(out, overrides, [race])
    console.print(f"Record: {out}")
    return 0


def _race_dtw(out: Path) -> int:
    from bench.speed.warping import RECORDINGS, warping_race

    races = [warping_race(*size) for size in RECORDINGS.items()]
    table = number_table("Dimensions", ["Pairs", "Ours", "dtaidistance", "Ratio", "Largest difference"])
    for race in races:
        seconds = f"{race.our_seconds:.3f} s", f"{race.peer_seconds:.3f} s"
        ratio = f"{race.peer_seconds / race.our_seconds:.1f}×"
        table.add_row(
            str(race.dimensions), f"{race.pairs:,}", *seconds, ratio, f"{race.largest_difference:.0e}"
        )
    console.print(table)
    _write_record(out, [], races)
    console.print(f"Record: {out}")
    return 0


def _write_record(out: Path, overrides: Sequence[str], races: Sequence[Any]) -> None:
    record = {"overrides": overrides, "hardware": hardware(), "libraries": library_versions()}
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(json.dumps({**record, "races": [asdict(race) for race in races]}, indent=2) + "\n")


def _check_that_the_peer_can_follow(configs: Sequence[Config]) -> None:
    for config in configs:
        plain = (
            not (config.preprocess or config.splits_copies or config.robustness) and config.split.folds == 1
        )
        known = config.augmentation.name in ("light", "flip_rotate") and config.optimizer.name == "adam"
        same_split = all(
            getattr(config, key) == getattr(configs[0], key) for key in ("data", "protocol", "split")
        )
        if not (
            plain and known and same_split and config.device == "auto" and "network" in config.model.arguments
        ):
            raise UserError(
                "The peer is written for networks on one plain split, with augmentation=light or "
                "flip_rotate, Adam and device=auto."
            )


def _print(race: Race) -> None:
    console.print(f"{race.name}: {race.speedup:.1f}× the speed of the usual way", style="bold")
    table = number_table("", ["Process", "Images/s", "Images seen", "Test accuracy"])
    for side, outcome in {"ours": race.ours, "usual": race.usual}.items():
        table.add_row(
            f"{side} ({outcome.setting})",
            f"{outcome.seconds:.1f} s",
            f"{outcome.images_per_second:.0f}",
            f"{outcome.images_seen:,}",
            f"{outcome.accuracy:.1%}",
        )
    console.print(table)
    console.print()
