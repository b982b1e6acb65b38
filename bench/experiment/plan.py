"""Turn a command line into jobs, and drop the unfit, repeated and finished ones. Imports no torch."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from bench.code_digest import code_digest
from bench.data.dataset import Dataset, Loader
from bench.data.protocols import Splitter
from bench.data.sets.download import DataUnavailableError
from bench.digest import files_digest, value_digest
from bench.errors import UserError
from bench.experiment.catalogue import entries, that_fit
from bench.experiment.compose import Composer
from bench.experiment.config import Config
from bench.experiment.fitted import as_met_by, run_at, segmenter_in
from bench.experiment.job import Job, Segmenter, SplitData, code_targets
from bench.experiment.record import finished_record
from bench.methods.settings import FittedSettings

INHERITED = {"budget": "quick", "device": "auto", "precision": "auto"}
"""What a segmenter takes from the run that needs it, with the defaults. All seeds share one."""


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    """Each distinct run that was asked for."""
    pending: list[Job] = field(default_factory=list)
    """Those of them to run now."""
    prerequisites: list[Job] = field(default_factory=list)
    """The runs that those need, and that are not there yet."""
    skipped: list[str] = field(default_factory=list)
    """Why each combination that makes no sense was left out."""
    fallback: str | None = None
    """Why synthetic data stands in for a real set, and how to get that."""


class Planner:
    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self._datasets: dict[str, Dataset | DataUnavailableError] = {}
        self._splits: dict[str, SplitData] = {}
        self._segmenters: dict[tuple[str, ...], Job] = {}
        self._code_digest = cache(code_digest)

    def plan(self, arguments: Sequence[str], multirun: bool) -> Plan:
        # Every config is checked before any data is fetched.
        asked = [(job, self._composer.config(job)) for job in self._composer.expand(arguments, multirun)]
        plan, jobs = Plan(), dict[Path, Job]()
        for overrides, config in asked:
            if config.misfit:
                plan.skipped.append(self._why_unfit(config))
                continue
            try:
                dataset = self._dataset(config)
            except DataUnavailableError as error:
                if not config.task.stand_in or any(map(_names_the_data, overrides)):
                    raise
                plan.fallback = str(error)
                overrides = [override for override in overrides if not override.startswith("data.")]
                overrides.append(f"data={config.task.stand_in}")
                config = self._composer.config(overrides)
                dataset = self._dataset(config)
            if dataset.kind not in (None, config.task.kind):
                config = self._composer.config([*overrides, f"task.kind={dataset.kind}"])
                if config.misfit:
                    plan.skipped.append(self._why_unfit(config, " on videos"))
                    continue
            job = self._job(overrides, config, dataset)
            jobs.setdefault(job.folder, job)
        if not jobs:
            raise UserError("\n".join(dict.fromkeys(plan.skipped)) or "The sweep is empty: nothing matches.")
        plan.jobs = list(jobs.values())
        plan.pending = [job for job in plan.jobs if job.config.force or not finished_record(job.folder)]
        needed = {job.segmenter.folder for job in plan.pending if job.segmenter} - {
            job.folder for job in plan.pending
        }
        plan.prerequisites = [
            job
            for job in {job.folder: job for job in self._segmenters.values()}.values()
            if job.folder in needed and not finished_record(job.folder)
        ]
        return plan

    def _job(self, overrides: Sequence[str], config: Config, dataset: Dataset) -> Job:
        code = self._code_digest(code_targets(config))
        segmenter = self._segmenter(overrides, config, dataset) if "segmenter" in config.model.uses else None
        if isinstance(model := config.model.parsed(), FittedSettings):
            record = run_at(Path(model.run))
            data = self._split_data(config, as_met_by(record, dataset, config.task.kind))
            if data.data_digest == record.data.digest and data.split_digest != record.split.digest:
                raise UserError(f"{model.run} was fitted on this very data. Name other data, with data=….")
        else:
            data = self._split_data(config, dataset)
        if missing := [name for name in config.model.reads if not Path(name).is_file()]:
            raise UserError(f"There is no file {missing[0]}.")
        reads = files_digest(Path(), config.model.reads) if config.model.reads else None
        return Job(tuple(overrides), config, data, code, segmenter, reads)

    def _segmenter(self, overrides: Sequence[str], config: Config, dataset: Dataset) -> Segmenter:
        if config.segmenter.run:
            folder = Path(config.segmenter.run)
            segmenter_in(folder)
            record = run_at(folder)
            return Segmenter((record.segmenter or record).id, folder, is_planned=False)
        own = (
            "task=hand_segmentation",
            f"model={config.segmenter.model}",
            *(["data=rendered"] if dataset.synthetic else []),
            *(
                f"{key}={getattr(config, key)}"
                for key, default in INHERITED.items()
                if getattr(config, key) != default
            ),
            *(
                override
                for override in overrides
                if override.startswith(("output_dir=", "hydra", "+hydra", "checkpoint_every="))
            ),
            *config.segmenter.overrides,
        )
        if own not in self._segmenters:
            self._segmenters[own] = self._segmenter_job(own, config.output_dir)
        return Segmenter(self._segmenters[own].id, self._segmenters[own].folder, is_planned=True)

    def _segmenter_job(self, overrides: Sequence[str], output_dir: str) -> Job:
        try:
            config = self._composer.config(overrides).model_copy(update={"output_dir": output_dir})
            if config.misfit:
                raise UserError(self._why_unfit(config))
            return self._job(overrides, config, self._dataset(config))
        except UserError as error:
            raise UserError(
                f"This model needs a segmenter. {error}\nOr name a finished one: segmenter.run=DIR"
            ) from error

    def _split_data(self, config: Config, dataset: Dataset) -> SplitData:
        choices = config.model_dump(mode="json", include={"task", "data", "protocol", "split"})
        key = value_digest([choices, dataset.absent_classes])
        if key not in self._splits:
            protocol: Splitter = config.protocol.build()
            self._splits[key] = SplitData(dataset, protocol.folds(dataset.samples, config.split))
        return self._splits[key]

    def _dataset(self, config: Config) -> Dataset:
        """A failed download is remembered too, so that all jobs of a sweep meet the same data."""
        key = value_digest([config.task.kind, config.data.model_dump(mode="json")])
        if key not in self._datasets:
            loader: Loader = config.data.build()
            try:
                self._datasets[key] = loader.load(config.task.kind)
            except DataUnavailableError as error:
                self._datasets[key] = error
        if isinstance(found := self._datasets[key], DataUnavailableError):
            raise found
        return found

    def _why_unfit(self, config: Config, where: str = "") -> str:
        group = config.misfit
        assert group is not None
        fitting = (
            ", ".join(that_fit(entries(self._composer, group), config.task.name, config.task.kind)) or "none"
        )
        chosen = getattr(config, group).name
        return f"{group}={chosen} does not fit task={config.task.name}{where}. These do: {fitting}."


def _names_the_data(override: str) -> bool:
    return override.lstrip("+").startswith(("data=", "experiment="))
