"""Run one experiment or a sweep: plan → launch → summary."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from datetime import UTC, datetime
from pathlib import Path

import yaml

from bench.console import console
from bench.experiment.compose import Composer
from bench.experiment.launch import launch
from bench.experiment.plan import Plan, Planner
from bench.experiment.record import finished_record
from bench.figures import draw_figures

EXAMPLES = """\
experiments:
  python -m bench task=mudra model=gamnet
  python -m bench task=mudra model=timm model.name=resnet50 optimizer.lr=3e-4
  python -m bench -m model=gamnet,cnn augmentation=none,dmaug seed=0,1,2
  python -m bench experiment=gamnet-vgg16
  python -m bench task=mudra data=folder data.path=my_photos

  A finished run is reused; force=true repeats it. output_dir=DIR says where runs go.

tools (each takes --help):
  python -m bench list      tasks, models, data sets and other options
  python -m bench ingest    ranked keyframes and hand crops from videos, for data=folder
  python -m bench score     a student's video against a teacher's, for pose and timing
  python -m bench report    the leaderboard, with our results beside the published ones
  python -m bench promote   copy runs into reports/records, for the published leaderboard
  python -m bench drift     check fresh runs against those records
  python -m bench speed     timings against the usual way of training

environment:
  BENCH_DATA       folder of data sets
  BENCH_CACHE      folder of derived arrays, always safe to delete
  BENCH_OFFLINE=1  never download data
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
    options = parser.parse_intermixed_args(arguments)

    composer = Composer(options.config_dir)
    if options.cfg:
        configs = [composer.config(job) for job in composer.expand(options.overrides, options.multirun)]
        print(
            yaml.safe_dump_all([config.model_dump(mode="json") for config in configs], sort_keys=False),
            end="",
        )
        return 0

    started = datetime.now(UTC)
    plan = Planner(composer).plan(options.overrides, options.multirun)
    synthetic = any(job.data.dataset.synthetic for job in plan.jobs)
    if synthetic:
        console.print("Using synthetic data: rendered hands, not photos.", style="bold yellow")
    if plan.fallback:
        console.print(plan.fallback)
    for reason in dict.fromkeys(plan.skipped):
        console.print(f"Skipped: {reason}")
    if plan.prerequisites:
        console.print("A segmenter is needed, and is trained first. Later runs reuse it.")
        launch(composer, plan.prerequisites)
    if plan.pending:
        # A segmenter that was also asked for by name goes before the runs that use it.
        launch(composer, sorted(plan.pending, key=lambda job: job.segmenter is not None))
    failures = _summarise(plan, started)
    if synthetic:
        advice = " The first lines above say how to get the real set." if plan.fallback else ""
        console.print(f"Scores on synthetic data say nothing about real photos.{advice}", style="bold yellow")
    return 1 if failures else 0


def _summarise(plan: Plan, started: datetime) -> int:
    """Print the results, and return the number of jobs that have none."""
    # It loads SciPy, which a config error need not wait for.
    from bench.experiment.summary import print_results

    pending = {job.folder for job in plan.pending}
    results = []
    for job in plan.jobs:
        record = finished_record(job.folder)
        # A forced run that failed leaves the earlier record in place.
        if record and not (job.config.force and record.finished < started):
            draw_figures(job.folder)  # where an earlier command was stopped before it drew them
            results.append((job, record))
        else:
            console.print(f"Failed: {' '.join(job.overrides) or job.folder.name}", style="red")
    print_results(results)
    reused = sum(job.folder not in pending for job, _ in results)
    failed = len(plan.jobs) - len(results)
    if len(plan.jobs) > 1:
        console.print(
            f"{len(results) - reused} done, {reused} reused, {len(plan.skipped)} skipped, {failed} failed."
        )
    elif reused:
        console.print("Reused a finished run; force=true repeats it.")
    for folder in dict.fromkeys(job.folder if len(results) == 1 else job.folder.parent for job, _ in results):
        console.print(f"Results: {folder}")
    return failed
