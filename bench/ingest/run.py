"""Ingest every segment of a plan, and say what came of it."""

from pathlib import Path

from bench.console import console, counted, progress_bar
from bench.errors import UserError
from bench.ingest.collection import Collection
from bench.ingest.extraction import Choices
from bench.ingest.manifest import Entry
from bench.ingest.segments import Plan
from bench.ingest.sheet import write_sheet


def ingest(plan: Plan, choices: Choices, out: Path) -> None:
    """Goes on past a bad file, and raises at the end for all of them."""
    collection = Collection(out)
    problems = list(plan.problems)
    added: list[Entry] = []
    skipped = 0
    with progress_bar() as progress:
        task = progress.add_task("Ingesting", total=len(plan.segments))
        for done, segment in enumerate(plan.segments):

            def on_progress(share: float, done: int = done) -> None:
                progress.update(task, completed=done + share)

            try:
                entries = collection.add(segment, choices, on_progress)
            except UserError as error:
                problems.append(str(error))
            else:
                added += entries
                skipped += not entries

    for note in dict.fromkeys(plan.notes):
        _say(note)
    if skipped:
        _say(f"Skipped {counted(skipped, 'segment')} already in {out}. For other settings, use a new --out.")
    if choices.hands and (whole := sum(not entry.left for entry in added)):
        _say(f"Kept {counted(whole, 'frame')} whole, having found no hand.")
    if added:
        videos, labels = {entry.digest for entry in added}, {entry.label for entry in added}
        _say(
            f"Added {counted(len(added), 'image')} with {counted(len(labels), 'label')} "
            f"from {counted(len(videos), 'video')}: {collection.manifest.path}"
        )
    if added or skipped:
        _say(f"Review {write_sheet(collection.manifest)}, and delete the images that show no hand.")
    if problems:
        raise UserError("\n".join(["Not ingested:", *dict.fromkeys(problems)]))


def _say(text: str) -> None:
    console.print(text.encode(errors="backslashreplace").decode())  # a file's name may be any bytes
