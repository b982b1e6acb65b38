"""Runs gathered into entries: one recipe on one split, over its seeds."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from bench.digest import value_digest
from bench.evaluation.intervals import interval_of
from bench.evaluation.tally import Tally
from bench.experiment.record import Record
from bench.report.runs import Run

CHOICES = ("model", "preprocess", "augmentation", "optimizer", "search", "budget")
NO_TWEAKS = {
    *CHOICES,
    "task",
    "data",
    "data.path",
    "protocol",
    "experiment",
    "seed",
    "robustness",
    "model.name",
}
BUDGETS = (None, "smoke", "quick", "paper")


@dataclass(frozen=True, eq=False)
class Entry:
    runs: tuple[Run, ...]
    outdated: bool
    """Whether the same recipe was run later, on other code."""

    @property
    def record(self) -> Record:
        """For what the seeds have in common."""
        return self.runs[0].record

    def mean(self, part: str, metric: str | None = None) -> float:
        return fmean(run.record.metrics[part][metric or self.record.headline] for run in self.runs)

    @cached_property
    def tally(self) -> Tally:
        return Tally.joined([run.tally for run in self.runs])

    @cached_property
    def interval(self) -> tuple[float, float]:
        return interval_of(self.tally)

    @cached_property
    def seconds_by_phase(self) -> dict[str, float]:
        """Of fitting and testing. If a method keeps its own account, shared features count in full."""
        records = [run.record for run in self.runs]
        if not (phases := self.record.fits[0].seconds):
            return {
                "training": fmean(one.timings["fit"] for one in records),
                "recognition": fmean(one.timings["predict_test"] for one in records),
            }
        return {
            name: fmean(sum(fit.seconds.get(name, 0) for fit in one.fits) for one in records)
            for name in phases
        }

    @property
    def seconds(self) -> float:
        return sum(self.seconds_by_phase.values())

    @property
    def is_real(self) -> bool:
        """Whether it may meet a published claim."""
        return meets_claims(self.record) and not self.outdated

    @property
    def is_cut_down(self) -> bool:
        """Whether it learnt from fewer recordings than it could have, for a curve."""
        return bool(self.record.config["protocol"].get("enrolled"))

    @property
    def board(self) -> tuple[bool, str, str, str]:
        """Entries rank together where this is the same."""
        data = self.record.data
        return data.synthetic, data.name, data.digest, self.record.split.digest

    @cached_property
    def overrides(self) -> list[str]:
        """Those of its command, less the seed."""
        return [word for word in shlex.split(self.record.command)[3:] if not word.startswith("seed=")]

    @cached_property
    def tweaks(self) -> tuple[str, ...]:
        """The overrides that set a single value, where the others choose from a group."""
        return tuple(sorted(word for word in self.overrides if word.partition("=")[0] not in NO_TWEAKS))

    @cached_property
    def experiment(self) -> tuple[object, ...]:
        """What was asked for. Unlike the recipe, it stays the same as the code and its defaults change."""
        record = self.record
        own_path = [word for word in self.overrides if word.startswith("data.path=")]
        choices = (self.setting(key) for key in ("task", "protocol", *CHOICES))
        named = [word for word in self.overrides if word.startswith("experiment=")]
        return *choices, record.data.name, bool(record.robustness), *self.tweaks, *own_path, *named

    def recipe_without(self, *keys: str) -> str:
        return value_digest(self.record.config | dict.fromkeys(("seed", *keys)))

    def setting(self, key: str) -> str:
        """A group's option or a dotted key's value, as an override would give it."""
        group, *path = key.split(".")
        if not path:
            return str(getattr(self.record, group) or "none")
        value: Any = (
            self.record.config["model"].get("method") if group == "model" else self.record.config.get(group)
        )
        for step in path:
            value = value.get(step) if isinstance(value, dict) else None
        if isinstance(value, list):
            return str(value[0]) if len(value) == 1 else f"[{','.join(map(str, value))}]"
        return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    def has(self, settings: dict[str, str]) -> bool:
        return all(self.setting(key) == value for key, value in settings.items())

    @property
    def merit(self) -> tuple[int, int, float]:
        """What makes a recipe stand for its model: a large budget, few tweaks, a good validation score."""
        validation = self.mean("val") if "val" in self.record.metrics else 0
        return BUDGETS.index(self.record.budget), -len(self.tweaks), validation


def meets_claims(record: Record) -> bool:
    return not record.data.synthetic and record.protocol in ("paper", "strict")


def gather(runs: Sequence[Run]) -> list[Entry]:
    """Seeds are averaged only where the config, the data, the split and the code all agree."""
    by_recipe: dict[str, dict[str, list[Run]]] = {}
    for run in sorted(runs, key=lambda run: (run.record.seed, run.record.id)):
        by_recipe.setdefault(_recipe_of(run.record), {}).setdefault(run.record.code.digest, []).append(run)
    entries = []
    for by_code in by_recipe.values():
        latest = max(by_code.values(), key=lambda seeds: max(run.record.finished for run in seeds))
        entries += [Entry(tuple(seeds), outdated=seeds is not latest) for seeds in by_code.values()]
    return entries


def _recipe_of(record: Record) -> str:
    return value_digest([{**record.config, "seed": None}, record.data.digest, record.split.digest])
