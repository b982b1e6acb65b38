"""What to ingest: stretches of video, labelled by their folder or by a table."""

import math
import os
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from bench.data.files import names_below
from bench.data.tables import TableRow, read_table, span_of
from bench.errors import UserError
from bench.vision.video import VIDEO_SUFFIXES


@dataclass(frozen=True)
class Segment:
    video: Path
    label: str
    start: float = 0
    end: float = math.inf
    performer: str = ""
    origin: str = ""
    """What starts a message about it: the table and line that it came from, if any."""

    def overlaps(self, start: float, end: float) -> bool:
        return self.start < end and start < self.end


@dataclass
class Plan:
    segments: list[Segment] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def plan_segments(inputs: list[Path], table: Path | None, label: str | None) -> Plan:
    plan = Plan()
    videos: dict[Path, Path] = {}
    for path in inputs:
        try:
            videos |= {_absolute(video): video for video in _videos_at(path, plan)}
        except UserError as error:
            plan.problems.append(str(error))
    if table is None:
        plan.segments = [Segment(video, label or full.parent.name) for full, video in videos.items()]
        return plan

    _add_table(plan, table, videos, only_given=bool(inputs))
    listed = {segment.video for segment in plan.segments}
    for video in videos.values():
        if video not in listed:
            messages = plan.problems if video in inputs else plan.notes
            messages.append(f"{video} has no row in {table}, so it was left out.")
    return plan


def _absolute(path: Path) -> Path:
    """Links are not followed: a link's own folder gives its label."""
    return Path(os.path.abspath(path))


def _videos_at(path: Path, plan: Plan) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise UserError(f"There is no file or folder {path}.")
    files = _files_below(path, plan)
    videos = [file for file in files if file.suffix.lower() in VIDEO_SUFFIXES]
    if not videos:
        raise UserError(f"There is no video in {path}. Videos end in {', '.join(VIDEO_SUFFIXES)}.")
    if others := [file for file in files if file.suffix.lower() not in VIDEO_SUFFIXES]:
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        plan.notes.append(f"Not named as videos, so left out: {', '.join(map(str, others[:3]))}{more}")
    return videos


def _files_below(folder: Path, plan: Plan) -> list[Path]:
    """A broken link is among them, to be reported. A pipe is not, as reading it would never end."""

    def note(error: OSError) -> None:
        plan.problems.append(f"Cannot read {error.filename}: {error.strerror}.")

    paths = (folder / name for name in names_below(folder, on_error=note))
    return sorted(path for path in paths if path.is_file() or not path.exists())


def _add_table(plan: Plan, table: Path, videos: dict[Path, Path], only_given: bool) -> None:
    """A mistake in the table itself stops everything, as labels cannot be taken back."""
    rows = read_table(table, ["video", "start", "end", "label"], ["performer"])
    if not rows:
        raise UserError(f"{table} has no rows under its header.")
    by_video: dict[Path, list[Segment]] = {}
    by_name = _by_name(videos)
    spellings: dict[tuple[str, str], str] = {}
    for row in rows:
        origin = f"{table}, line {row.line}: "
        try:
            start, end = _span(row)
            _check_spelling(row, spellings)
            name = row.cells["video"].replace("\\", "/")
            beside = table.parent / os.path.expanduser(name)
            video = videos.get(_absolute(beside)) or _only(name, by_name.get(_name_key(name), []))
            if video is None and not os.path.isfile(beside):
                plan.problems.append(
                    f"{origin}there is no video '{name}' beside the table or among those given."
                )
            elif video is None and only_given:
                plan.notes.append(f"{beside} is in {table} but was not given, so it was left out.")
            else:
                segment = Segment(
                    video or beside, row.cells["label"], start, end, row.cells["performer"], origin
                )
                _add_segment(segment, by_video.setdefault(_absolute(segment.video), []))
        except ValueError as error:
            raise UserError(f"{origin}{error}") from error
    plan.segments = [segment for segments in by_video.values() for segment in segments]


def _span(row: TableRow) -> tuple[float, float]:
    for column in ("video", "label"):
        if not row.cells[column]:
            raise ValueError(f"the {column} is empty. Fill it in, or delete the row.")
    return span_of(row)


def _check_spelling(row: TableRow, spellings: dict[tuple[str, str], str]) -> None:
    """'Asha' and 'asha' would be two groups, and so put one person on both sides of a split."""
    for column in ("label", "performer"):
        text = unicodedata.normalize("NFC", row.cells[column])
        first = spellings.setdefault((column, _name_key(text).rstrip(".")), text)
        if text != first:
            raise ValueError(f"the {column} '{text}' is written '{first}' above. Write it one way.")


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _by_name(videos: dict[Path, Path]) -> dict[str, list[Path]]:
    """Each video under every ending of its path, with and without its suffix."""
    by_name: dict[str, list[Path]] = {}
    for full, video in videos.items():
        for parts in {full.parts, full.with_suffix("").parts}:
            for first in range(1, len(parts)):
                by_name.setdefault(_name_key("/".join(parts[first:])), []).append(video)
    return by_name


def _only(name: str, matches: list[Path]) -> Path | None:
    if len(matches) > 1:
        raise ValueError(f"'{name}' may be {matches[0]} or {matches[1]}. Write its folder and suffix too.")
    return matches[0] if matches else None


def _add_segment(segment: Segment, others: list[Segment]) -> None:
    """A row that repeats another counts once."""
    for other in others:
        if bool(segment.performer) != bool(other.performer):
            raise ValueError("only some rows of this video name a performer. Name one in all, or in none.")
        if segment.overlaps(other.start, other.end):
            if all(
                getattr(segment, key) == getattr(other, key) for key in ("start", "end", "label", "performer")
            ):
                return
            raise ValueError(f"it overlaps {other.origin}a frame can have one label only. Change the times.")
    others.append(segment)
