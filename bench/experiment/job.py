"""One planned run, and its identity."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bench.data.dataset import Dataset
from bench.data.protocols import Fold
from bench.digest import value_digest
from bench.experiment.config import NO_PART_OF_A_RESULT, Config
from bench.settings import targets_in

SPLIT_COLUMNS = ("id", "split", "group", "fold", "subset", "view")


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
    def rows(self) -> list[tuple[Any, ...]]:
        """The contents of split.csv. Of `SPLIT_COLUMNS`, `view` is there only where there are copies."""
        rows: list[tuple[Any, ...]] = []
        for fold in self.folds:
            for part, indices in fold.parts.items():
                samples = map(self.dataset.samples.__getitem__, indices.tolist())
                own = [(sample.id, part, sample.group, fold.number, fold.subset) for sample in samples]
                if fold.views:
                    rows += [(*row, view) for row, view in zip(own, fold.views[part].tolist(), strict=True)]
                else:
                    rows += own
        return rows

    @cached_property
    def split_digest(self) -> str:
        twists = [(fold.stranger, fold.shuffle_seed) for fold in self.folds]
        return value_digest(self.rows if set(twists) == {("", None)} else [self.rows, twists])


@dataclass(frozen=True)
class Segmenter:
    """The run whose model gives another its masks."""

    id: str
    folder: Path
    is_planned: bool
    """Whether this command's own config describes it. Only then may it name code from outside bench."""


@dataclass(frozen=True)
class Job:
    overrides: tuple[str, ...]
    config: Config
    data: SplitData
    code_digest: str
    segmenter: Segmenter | None = None
    reads: str | None = None
    """The digest of the files that its model reads."""

    @property
    def recipe(self) -> dict[str, Any]:
        outside = {"segmenter": self.segmenter and self.segmenter.id, "reads": self.reads}
        return self.config.effective() | {key: value for key, value in outside.items() if value}

    @cached_property
    def id(self) -> str:
        """Changes with the effective config, the data's content, the split or the code."""
        parts = [self.recipe, self.data.data_digest, self.data.split_digest, self.code_digest]
        return value_digest(parts)[:12]

    @property
    def folder(self) -> Path:
        name = f"{self.config.task.name}-{self.config.model.name}-seed{self.config.seed}"
        return Path(self.config.output_dir, f"{re.sub(r'[^A-Za-z0-9_.-]', '_', name)}-{self.id}")

    @property
    def command(self) -> str:
        """What repeats it."""
        own = [
            override
            for override in self.overrides
            if re.split(r"[=./]", override.lstrip("+~"))[0] not in NO_PART_OF_A_RESULT
        ]
        return shlex.join(["python", "-m", "bench", *own])


def unfinished_folder(run_folder: Path) -> Path:
    """What a stopped attempt leaves for the next."""
    return run_folder.with_name(f".unfinished-{run_folder.name}")


def code_targets(config: Config) -> tuple[str, ...]:
    """Where the code that a run uses starts."""
    return ("bench.experiment.run", *sorted(set(targets_in(config.effective()))))
