"""A line as each job starts and ends, on whichever machine."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from bench.console import duration_text, error_console
from bench.sweep.tickets import News, Ticket

POLLING_SECONDS = 0.5


class Progress:
    def __init__(self, tickets: Sequence[Ticket]) -> None:
        self.tickets = tickets
        self.endings: dict[int, News] = {}
        self._starts: dict[int, float] = {}
        self._lock = threading.Lock()

    def note(self, news: News) -> None:
        """The same news may come twice: as a file, and as the launcher's result."""
        ticket, total = self.tickets[news.number], len(self.tickets)
        with self._lock:
            if news.number in self.endings or news.status == "busy":
                return
            if news.status == "started":
                self._starts.setdefault(news.number, time.monotonic())
                data = ticket.recipe["data"]["name"]
                error_console.print(
                    f"[{news.number + 1}/{total}] {ticket.folder.name} on {data}", style="dim"
                )
                return
            self.endings[news.number] = news
            if total > 1:
                error_console.print(f"[{news.number + 1}/{total}] {self._ending_text(news)}", style="dim")
            if news.failure:
                error_console.print(news.failure.traceback or news.failure.message, style="red")

    def _ending_text(self, news: News) -> str:
        now = time.monotonic()
        text: str = "done by another process" if news.status == "reused" else news.status
        if news.number in self._starts:
            text += f" in {duration_text(now - self._starts[news.number])}"
        if record := self.tickets[news.number].record():
            text += f": {record.metrics['test'][record.headline]:.1%}"
        left, timed = len(self.tickets) - len(self.endings), len(self._starts.keys() & self.endings.keys())
        if left and timed:
            text += (
                f". {left} to go, about {duration_text((now - min(self._starts.values())) / timed * left)}"
            )
        return text


_in_this_process: dict[Path, Progress] = {}


def tell(sweep: Path, news: News) -> None:
    if sweep in _in_this_process:
        _in_this_process[sweep].note(news)
    else:
        with suppress(OSError):
            (sweep / f"{time.time_ns()}-{news.number}.news").write_text(news.model_dump_json(), "utf-8")


@contextmanager
def watching(sweep: Path, progress: Progress) -> Iterator[None]:
    ended = threading.Event()

    def watch() -> None:
        last = False
        while not last:
            last = ended.wait(POLLING_SECONDS)
            for path in sorted(sweep.glob("*.news")):
                with suppress(OSError, ValueError):  # it is still being written
                    progress.note(News.model_validate_json(path.read_bytes()))
                    path.unlink()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    _in_this_process[sweep] = progress
    try:
        yield
    finally:
        del _in_this_process[sweep]
        ended.set()
        watcher.join()
