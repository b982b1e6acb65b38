"""Run one experiment or a sweep: plan → launch → summary."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

import yaml

from bench.console import console
from bench.experiment.compose import Composer
from bench.experiment.plan import Planner
from bench.sweep.launch import launch
from bench.sweep.outcome import print_intentions, summarise

EXAMPLES = """\
experiments:
  python -m bench task=mudra model=gamnet
  python -m bench task=mudra model=timm model.name=resnet50 optimizer.lr=3e-4
  python -m bench -m model=gamnet,cnn augmentation=none,dmaug seed=0,1,2
  python -m bench experiment=gamnet-vgg16
  python -m bench task=mudra data=folder data.path=my_photos

  python -m bench -m seed=0,1,2,3 hydra/launcher=joblib logger=wandb

  A finished run is reused; force=true repeats it. A stopped one goes on from its last checkpoint.
  output_dir=DIR says where runs go.

tools (each takes --help):
  python -m bench list      tasks, models, data sets and other options
  python -m bench audit     a folder's or table's counts, unreadable files, duplicates and leaks
  python -m bench predict   a run's model on new photos, videos or recordings
  python -m bench export    that model as ONNX
  python -m bench ingest    ranked keyframes and hand crops from videos, for data=folder
  python -m bench score     a student's video against a teacher's, for pose and timing
  python -m bench report    the leaderboard, with our results beside the published ones
  python -m bench promote   copy runs into reports/records, for the published leaderboard
  python -m bench drift     check fresh runs against those records
  python -m bench speed     timings against the usual way of training

environment:
  BENCH_DATA          folder of data sets
  BENCH_CACHE         folder of derived arrays, always safe to delete
  BENCH_OFFLINE=1     never download data
  BENCH_IN_PROCESS=1  run jobs in this process, for a debugger
"""


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "python -m bench",
        description="A benchmark for hand-gesture and Indian classical dance recognition.",
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("overrides", nargs="*", metavar="key=value", help="Hydra overrides")
    parser.add_argument("-m", "--multirun", action="store_true", help="run every combination of a,b,c values")
    parser.add_argument("-cd", "--config-dir", type=Path, metavar="DIR", help="a folder of your own configs")
    parser.add_argument("-c", "--cfg", choices=["job"], help="print the config, and run nothing")
    parser.add_argument(
        "-n", "--dry-run", action="store_true", help="list what would be done, and run nothing"
    )
    options = parser.parse_intermixed_args(arguments)

    composer = Composer(options.config_dir)
    if options.cfg:
        configs = [composer.config(job) for job in composer.expand(options.overrides, options.multirun)]
        print(
            yaml.safe_dump_all([config.model_dump(mode="json") for config in configs], sort_keys=False),
            end="",
        )
        return 0

    plan = Planner(composer).plan(options.overrides, options.multirun)
    synthetic = any(job.data.dataset.synthetic for job in plan.jobs)
    if synthetic:
        console.print("Using synthetic data: rendered hands, not photos.", style="bold yellow")
    if plan.fallback:
        console.print(plan.fallback)
    for reason in dict.fromkeys(plan.skipped):
        console.print(f"Skipped: {reason}")
    if options.dry_run:
        print_intentions(plan)
        return 0
    if plan.prerequisites:
        console.print("A segmenter is needed, and is trained first. Later runs reuse it.")
    failures = summarise(plan, launch(composer, plan))
    if synthetic:
        advice = " The first lines above say how to get the real set." if plan.fallback else ""
        console.print(f"Scores on synthetic data say nothing about real photos.{advice}", style="bold yellow")
    return 1 if failures else 0
