"""Go through many samples while holding few."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from bench.cores import cores

Item = TypeVar("Item")
Value = TypeVar("Value")


def in_blocks(values: Iterable[Value], size: int) -> Iterator[list[Value]]:
    stream = iter(values)
    while block := list(islice(stream, size)):
        yield block


def ahead(read: Callable[[Item], Value], items: Iterable[Item], window: int) -> Iterator[Value]:
    """In order. Reading starts at once, in threads, and stays up to `window` items in front."""

    def results() -> Iterator[Value]:
        try:
            while started:
                started.extend(islice(starts, 1))
                yield started.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    pool = ThreadPoolExecutor(min(window, cores()))
    starts = (pool.submit(read, item) for item in items)
    started = deque(islice(starts, window))
    return results()
