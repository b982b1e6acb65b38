"""The report's contents: a finding for each paper, and a section for each task."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bench.console import counted
from bench.experiment.record import Record
from bench.report.arithmetic import inconsistencies
from bench.report.beside import claims_table, comparisons_table, further_tables
from bench.report.boards import analyses, boards_of, leaderboard, paper_against_strict
from bench.report.cells import MISSING, Table
from bench.report.claims import Claims, Paper
from bench.report.comparisons import Judged, judge
from bench.report.entries import Entry
from bench.report.people import more_enrolment
from bench.report.speed import speed_tables
from bench.report.verdicts import beside_each_claim
from bench.speed.record import SpeedRecord

MOST_NAMED = 3


@dataclass(frozen=True)
class Section:
    task: str
    paper: Paper | None
    entries: list[Entry]
    leader: Record | None
    """The first of the first leaderboard."""
    leaderboards: list[Table]
    beside: Table | None
    """Our results beside the published rows."""
    comparisons: Table | None
    arithmetic: list[str]
    further: list[Table]

    @property
    def tables(self) -> list[Table]:
        return [*self.leaderboards, *filter(None, (self.beside, self.comparisons)), *self.further]


@dataclass(frozen=True)
class Finding:
    paper: Paper
    sections: list[Section]
    verdicts: Counter[str]
    """Of the paper's own comparisons."""
    sentences: list[str]


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    sections: list[Section]
    speed: list[Table]


def assemble(
    entries: Sequence[Entry], claims: Mapping[str, Claims], timed: Sequence[SpeedRecord] = ()
) -> Report:
    judged, sections = judge(claims, entries), []
    for task in sorted({*claims, *(entry.record.task for entry in entries)}):
        own = [entry for entry in entries if entry.record.task == task]
        sections.append(_section(task, claims.get(task), own, [one for one in judged if one.task == task]))
    sections.sort(key=lambda section: not section.entries)  # what has been run comes first
    by_paper: dict[str, list[Section]] = {}
    for section in sections:
        if section.paper:
            by_paper.setdefault(section.paper.doi, []).append(section)
    speed = [table for record in timed for table in speed_tables(record) if table.rows]
    return Report([_finding(own, judged) for own in by_paper.values()], sections, speed)


def _section(task: str, claims: Claims | None, entries: list[Entry], judged: Sequence[Judged]) -> Section:
    boards = boards_of(entries)
    further = [*paper_against_strict(entries), *(table for board in boards for table in analyses(board))]
    further += more_enrolment(entries)
    leaderboards, leader = list(map(leaderboard, boards)), boards[0][0].record if boards else None
    if claims is None:
        return Section(task, None, entries, leader, leaderboards, None, None, [], further)
    pairs = beside_each_claim(claims, entries)
    return Section(
        task,
        claims.paper,
        entries,
        leader,
        leaderboards,
        claims_table(claims, pairs, entries),
        comparisons_table(judged) if judged else None,
        list(inconsistencies(claims)),
        [*further, *further_tables(claims, pairs)],
    )


def _finding(sections: list[Section], judged: Sequence[Judged]) -> Finding:
    paper, tasks = sections[0].paper, {section.task for section in sections}
    assert paper is not None
    # Of the data sets that a comparison was tested on, the first speaks for it.
    firsts = {
        (one.task, one.comparison.says): one
        for one in reversed(judged)
        if one.task in tasks and not one.comparison.ours
    }
    published = list(reversed(firsts.values()))
    sentences = [_of_comparisons(published), _of_numbers(sections)]
    if flagged := sum(len(section.arithmetic) for section in sections):
        sentences.append(f"Arithmetic rules out {flagged} of its printed figures.")
    return Finding(paper, sections, Counter(one.verdict for one in published), list(filter(None, sentences)))


def _of_comparisons(published: Sequence[Judged]) -> str:
    if all(one.verdict == "not run" for one in published):
        return f"None of its {counted(len(published), 'comparison')} has been run." if published else ""
    phrases = {
        "holds": ("holds", "hold"),
        "reversed": ("is reversed", "are reversed"),
        "does not hold": ("does not hold", "do not hold"),
        "no detectable difference": ("shows no detectable difference", "show no detectable difference"),
        "needs the paper's budget": ("needs a run at its full budget", "need runs at its full budget"),
        "not run": ("has not been run", "have not been run"),
    }
    parts = []
    for number, (verdict, forms) in enumerate(phrases.items()):
        if own := [one.comparison.says for one in published if one.verdict == verdict]:
            named = f" ({'; '.join(own)})" if number < 3 and len(own) <= MOST_NAMED else ""
            parts.append(f"{len(own)} {forms[len(own) > 1]}{named}")
    return f"Of its {counted(len(published), 'comparison')}, {_listed(parts)}."


def _of_numbers(sections: Sequence[Section]) -> str:
    rows = [row for section in sections if section.beside for row in section.beside.rows]
    outcomes = Counter(row.verdict for row in rows if row.verdict not in ("", "not comparable"))
    total, missing = sum(row.published for row in rows), outcomes.pop("not run", 0)
    unrun = (
        f" {missing} of its {counted(total, 'row')} {'has' if missing == 1 else 'have'} not been run."
        * bool(missing)
    )
    if all(set(row.cells[1:]) == {MISSING} for row in rows if row.published):
        return f"We have none of its numbers to compare with.{unrun}"
    if not any(section.paper and section.paper.inferred_data for section in sections):
        return f"Its data cannot be had, so its numbers stand beside ours with no verdict.{unrun}"
    if not outcomes:
        return "None of its numbers has been tested on the data that we take to be its own."
    found = _listed([f"{count} {name}" for name, count in sorted(outcomes.items())])
    on_f1 = sum(row.cells[-1].startswith("F1") for row in rows)
    why = f" That is on F1 for {on_f1} of them, whose printed accuracy cannot be plain accuracy." * bool(
        on_f1
    )
    return f"Its numbers, on the data and split that we infer to be its own: {found}.{why}{unrun}"


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
