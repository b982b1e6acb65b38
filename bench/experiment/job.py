"""One planned run, and its identity."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench.data.dataset import Dataset
from bench.data.protocols import Fold
from bench.digest import value_digest
from bench.experiment.config import Config
from bench.settings import targets_in


@dataclass(frozen=True)
class SplitData:
    """A data set with its folds, shared by all jobs that meet it."""

    dataset: Dataset
    folds: list[Fold]

    @cached_property
    def data_digest(self) -> str:
        samples = [(sample.id, sample.label, sample.group, sample.subset) for sample in self.dataset.samples]
        return value_digest(
            [self.dataset.inputs.digest, self.dataset.masks and self.dataset.masks.digest, samples]
        )

    @cached_property
    def rows(self) -> list[tuple[str, str, str, int, str]]:
        """The contents of split.csv: id, split, group, fold, subset."""
        samples = self.dataset.samples
        return [
            (samples[index].id, part, samples[index].group, fold.number, fold.subset)
            for fold in self.folds
            for part, indices in fold.parts.items()
            for index in indices
        ]

    @cached_property
    def split_digest(self) -> str:
        return value_digest(self.rows)


@dataclass(frozen=True)
class Job:
    overrides: tuple[str, ...]
    config: Config
    data: SplitData
    code_digest: str

    @cached_property
    def id(self) -> str:
        """Changes with the effective config, the data's content, the split or the code."""
        parts = [self.config.effective(), self.data.data_digest, self.data.split_digest, self.code_digest]
        return value_digest(parts)[:12]

    @property
    def folder(self) -> Path:
        name = f"{self.config.task.name}-{self.config.model.name}-seed{self.config.seed}"
        return Path(self.config.output_dir, f"{re.sub(r'[^A-Za-z0-9_.-]', '_', name)}-{self.id}")


def code_targets(config: Config) -> tuple[str, ...]:
    """Where the code that a run uses starts."""
    return ("bench.experiment.run", *sorted(set(targets_in(config.effective()))))
