"""Score two videos, and say and write what came of it."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from bench.console import console, number_table
from bench.csv_files import write_csv
from bench.data.tables import read_table, span_of
from bench.errors import UserError
from bench.experiment.fitted import segmenter_in
from bench.scoring.similarity import Comparison, Segment, SegmentScore, even_segments, total_score
from bench.vision.video import duration_of

RATE = 15
MOST_FRAMES = 3000
"""Of a video. A longer one is read at a lower rate, so that the alignment's memory has a bound."""
MOST_MINUTES = 30
MOMENTS = 4
SCORES_FILE, MOMENTS_FILE = "scores.csv", "moments.png"
COLUMNS = (
    "segment",
    "teacher_start",
    "teacher_end",
    "student_start",
    "student_end",
    "pose",
    "timing",
    "total",
)


@dataclass(frozen=True)
class Request:
    run: Path
    teacher: Path
    student: Path
    segments: Path | None
    segment_seconds: float
    beta: float
    out: Path
    trust_code: bool


def score(request: Request) -> None:
    videos = request.teacher, request.student
    segmenter_in(request.run)
    durations = [_checked_duration(video) for video in videos]
    listed = _read_segments(request.segments, durations[0]) if request.segments else None
    _check_out(request.out)
    # Torch is slow to import, and a mistake in the arguments need not wait for it.
    from bench.scoring.moments import draw_moments
    from bench.scoring.watching import Watcher

    watcher, rate = Watcher(request.run, request.trust_code), min(RATE, MOST_FRAMES / max(*durations, 1))
    teacher, student = (
        watcher.watch(video, rate, length) for video, length in zip(videos, durations, strict=True)
    )
    comparison, scores = Comparison(teacher, student, request.beta), []
    for segment in listed or even_segments(teacher, request.segment_seconds):
        if found := comparison.score(segment):
            scores.append(found)
        else:
            console.print(f"Not scored: the teacher shows no hand in {_span(segment)}.")
    if not scores:
        raise UserError("No score: the teacher shows no hand in any of the segments.")
    _print(scores)
    request.out.mkdir(parents=True, exist_ok=True)
    write_csv(request.out / SCORES_FILE, COLUMNS, (_row(number, one) for number, one in enumerate(scores, 1)))
    if worst := comparison.worst_frames(MOMENTS, [one.teacher for one in scores]):
        draw_moments(comparison, worst, videos, watcher.tracker, request.out / MOMENTS_FILE)
        console.print(f"The moments that differ most: {request.out / MOMENTS_FILE}")


def _checked_duration(video: Path) -> float:
    if (duration := duration_of(video)) > 60 * MOST_MINUTES:
        raise UserError(
            f"{video} lasts {duration / 60:.0f} minutes. The limit is {MOST_MINUTES}: cut it into parts."
        )
    return duration


def _read_segments(table: Path, duration: float) -> list[Segment]:
    segments = []
    for row in read_table(table, ["start", "end"], ["label"]):
        try:
            start, end = span_of(row)
            if start >= duration:
                raise ValueError(f"the teacher's video ends at {duration:.1f} s.")
        except ValueError as error:
            raise UserError(f"{table}, line {row.line}: {error}") from error
        segments.append(Segment(start, min(end, duration), row.cells["label"]))
    if not segments:
        raise UserError(f"{table} has no rows under its header.")
    return segments


def _check_out(out: Path) -> None:
    scores = out / SCORES_FILE
    is_ours = scores.is_file() and scores.read_bytes().startswith(",".join(COLUMNS).encode())
    if out.is_file() or (not is_ours and (scores.exists() or (out / MOMENTS_FILE).exists())):
        raise UserError(
            f"{out} holds what is not an earlier score, and would be overwritten. Choose another --out."
        )


def _print(scores: list[SegmentScore]) -> None:
    table = number_table("Segment", ["Teacher", "Student", "Pose", "Timing", "Total"])
    for number, one in enumerate(scores, 1):
        values = (f"{value:.2f}" for value in (one.pose, one.timing, one.total))
        table.add_row(one.teacher.label or str(number), _span(one.teacher), _span(one.student), *values)
    means = fmean(one.pose for one in scores), fmean(one.timing for one in scores), total_score(scores)
    table.add_row("All", "", "", *(f"{value:.2f}" for value in means), style="bold")
    console.print(table)


def _row(number: int, one: SegmentScore) -> list[object]:
    times = one.teacher.start, one.teacher.end, one.student.start, one.student.end
    return [
        one.teacher.label or number,
        *(round(value, 4) for value in (*times, one.pose, one.timing, one.total)),
    ]


def _span(segment: Segment) -> str:
    return f"{segment.start:.1f}–{segment.end:.1f} s"
