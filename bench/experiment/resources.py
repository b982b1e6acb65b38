"""What a run costs, and on what machine."""

import platform
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

from bench.cores import cores

SAMPLING_SECONDS = 0.05
LATENCY_SAMPLES = 5


def hardware() -> dict[str, str | int]:
    return {
        "system": platform.system(),
        "machine": platform.machine(),
        "cores": cores(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
    }


def latency_ms(answer: Callable[[int], object], samples: int) -> float:
    """The median over a few samples. The first call, which sets things up, is not counted."""
    seconds = []
    for number in range(LATENCY_SAMPLES + 1):
        started = time.perf_counter()
        answer(number * samples // (LATENCY_SAMPLES + 1))
        seconds.append(time.perf_counter() - started)
    return round(1000 * statistics.median(seconds[1:]), 2)


class Meter:
    """Seconds by phase, and peak resident memory. It is sampled: the system's own peak spans all jobs."""

    def __init__(self, family_of: int | None = None) -> None:
        """It watches this process; or the one with that id, and all that it starts."""
        self.family_of = family_of
        self.seconds: dict[str, float] = defaultdict(float)
        self.peak_bytes = 0

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        ended = threading.Event()
        watcher = threading.Thread(target=self._watch_memory, args=[ended], daemon=True)
        started = time.perf_counter()
        watcher.start()
        try:
            yield
        finally:
            self.seconds[name] += time.perf_counter() - started
            ended.set()
            watcher.join()

    def _watch_memory(self, ended: threading.Event) -> None:
        last = False
        while not last:
            last = ended.wait(SAMPLING_SECONDS)
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(self.family_of)
                family = [process, *(process.children(recursive=True) if self.family_of else ())]
                self.peak_bytes = max(self.peak_bytes, sum(one.memory_info().rss for one in family))
