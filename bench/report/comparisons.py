"""Whether a published comparison holds: a paired test of two entries on the same real samples."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from bench.evaluation.paired import SIGNIFICANT, Difference, corrected, paired_difference
from bench.evaluation.tally import Tally
from bench.report.claims import Claims, Comparison
from bench.report.entries import CHOICES, Entry

Verdict = Literal[
    "holds", "reversed", "no detectable difference", "does not hold", "needs the paper's budget", "not run"
]


@dataclass(frozen=True)
class Judged:
    task: str
    comparison: Comparison
    pair: tuple[Entry, Entry] | None = None
    difference: Difference | None = None
    p: float = 1
    """Corrected for all of the paper's tests."""

    @property
    def verdict(self) -> Verdict:
        if self.pair is None:
            return "not run"
        if self.difference is None:
            cheap, dear = (entry.seconds for entry in self.pair)
            if dear >= cheap * (self.comparison.times_cheaper or 1):
                return "holds"
            # A smaller budget cuts the two sides' work by different shares.
            return "does not hold" if self.pair[1].record.budget == "paper" else "needs the paper's budget"
        if self.p > SIGNIFICANT:
            return "no detectable difference"
        if self.difference.estimate > -self.comparison.margin:
            return "holds"
        return "does not hold" if self.comparison.margin else "reversed"

    @property
    def command(self) -> str:
        """One that runs both sides."""
        one, words = self.comparison, [f"task={self.task}"]
        better, worse = one.both | one.better, one.both | one.worse
        for key in better | worse:
            words.append(
                f"{key}={','.join(dict.fromkeys(side[key] for side in (better, worse) if key in side))}"
            )
        return shlex.join(
            ["python", "-m", "bench", "-m", *words, *["robustness=true"] * bool(one.change), "seed=0,1,2"]
        )


def judge(claims: Mapping[str, Claims], entries: Sequence[Entry]) -> list[Judged]:
    """Each comparison, once for each data set that it was run on."""
    by_paper: dict[str, list[Judged]] = {}
    for task, own in claims.items():
        real = [entry for entry in entries if entry.record.task == task and entry.is_real]
        for comparison in own.comparisons:
            tested = [
                Judged(task, comparison, pair, _difference(comparison, pair))
                for pair in _pairs(comparison, real)
            ]
            by_paper.setdefault(own.paper.doi, []).extend(tested or [Judged(task, comparison)])
    judged = []
    for family in by_paper.values():
        p_values = iter(corrected([one.difference.p for one in family if one.difference]))
        judged += [replace(one, p=next(p_values)) if one.difference else one for one in family]
    return judged


def _pairs(comparison: Comparison, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """For each data set, the pair that is most alike in all else. No test score has a say."""
    sides = [comparison.both | side for side in (comparison.better, comparison.worse)]
    named = {*sides[0], *sides[1]}
    usable = [
        entry
        for entry in entries
        if (entry.record.robustness or not comparison.change)
        and (not entry.is_cut_down or "protocol.enrolled" in named)
        and (entry.record.preprocess != "centred" or "preprocess" in named)
    ]
    meetings: dict[tuple[str, str], dict[object, list[list[Entry]]]] = {}
    for entry in usable:
        record = entry.record
        split = str(record.config.get("split")) if "protocol.enrolled" in named else record.split.digest
        by_split = meetings.setdefault((record.data.name, record.data.digest), {})
        own = by_split.setdefault((record.protocol, split, entry.runs[0].tested.key), [[], []])
        for side, wanted in zip(own, sides, strict=True):
            side += [entry] * entry.has(wanted)

    def fitness(pair: tuple[Entry, Entry]) -> tuple[object, ...]:
        unlike = sum(_differ(pair, choice) for choice in CHOICES if choice not in named)
        tweaks = sum(word.partition("=")[0] not in named for entry in pair for word in entry.tweaks)
        budget, seeds = min(entry.merit[0] or 9 for entry in pair), min(len(entry.runs) for entry in pair)
        validation = sum(entry.merit[2] for entry in pair)
        return pair[0].record.protocol == "strict", -unlike, budget, -tweaks, seeds, validation

    for data in sorted(meetings, key=lambda data: (data[0] == "folder", data)):
        pairs = [
            (one, other)
            for own in meetings[data].values()
            for one, other in product(*own)
            if one is not other
        ]
        if pairs:
            yield max(pairs, key=fitness)


def _differ(pair: tuple[Entry, Entry], choice: str) -> bool:
    # A k-NN has no optimizer to differ in, but every model can be shown whole photos or cropped ones.
    having = [entry for entry in pair if choice == "preprocess" or getattr(entry.record, choice)]
    return len({entry.setting(choice) for entry in having}) > 1


def _difference(comparison: Comparison, pair: tuple[Entry, Entry]) -> Difference | None:
    if comparison.times_cheaper:
        return None
    better, worse = (
        Tally.joined([run.changed[comparison.change] for run in entry.runs])
        if comparison.change
        else entry.tally
        for entry in pair
    )
    return paired_difference(better, worse, -comparison.margin)
