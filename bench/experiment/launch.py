"""Run planned jobs through Hydra's launcher."""

import gc
import traceback
from collections.abc import Sequence
from functools import cache, partial

from hydra._internal.callbacks import Callbacks
from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from hydra.utils import get_object
from omegaconf import DictConfig

from bench.code_digest import code_digest
from bench.console import error_console
from bench.errors import UserError
from bench.experiment.compose import Composer
from bench.experiment.job import Job, code_targets
from bench.experiment.record import finished_record
from bench.figures import draw_figures


def launch(composer: Composer, jobs: Sequence[Job]) -> None:
    """A job that fails says why, leaves no record, and does not stop the others."""
    config = composer.hydra_config(jobs[0].overrides)
    launcher = Plugins.instance().instantiate_launcher(
        hydra_context=HydraContext(composer.loader, Callbacks(config)),
        task_function=partial(_run_numbered, jobs),
        config=config,
    )
    own_overrides = [
        [override for override in job.overrides if not override.startswith("hydra")] for job in jobs
    ]
    launcher.launch(own_overrides, initial_job_idx=0)


def _run_numbered(jobs: Sequence[Job], _: DictConfig) -> None:
    number = HydraConfig.get().job.num
    job = jobs[number]
    error_console.print(
        f"[{number + 1}/{len(jobs)}] {job.folder.name} on {job.config.data.name}", style="dim"
    )
    try:
        if _import_code(code_targets(job.config)) != job.code_digest:
            raise UserError("The code changed after this run was planned. Run the same line again.")
        if job.segmenter and not finished_record(job.segmenter.folder):
            raise UserError(f"Its segmenter, {job.segmenter.folder}, failed or is not whole.")
        from bench.experiment.run import run

        run(job)
        draw_figures(job.folder)
    except (UserError, OSError) as error:
        error_console.print(str(error), style="red")
    except Exception:
        error_console.print(traceback.format_exc())
    gc.collect()  # a Trainer and its module refer to each other, and hold the weights


@cache
def _import_code(targets: tuple[str, ...]) -> str:
    """Import a run's code, and return its digest as of now, so that no record names code that did not run."""
    gc.disable()  # collections while torch loads would only rescan objects that stay
    try:
        for target in targets:
            get_object(target)
    except ImportError as error:
        raise UserError(str(error)) from error
    finally:
        gc.freeze()
        gc.enable()
    return code_digest(targets)
