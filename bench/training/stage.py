"""What a run tells the training loop, through whatever method lies between them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Stage:
    """One fit. With no folder, nothing is kept."""

    folder: Path | None = None
    checkpoint_every: float = 0
    """Seconds."""
    on_validation: Callable[[dict[str, float]], None] = lambda row: None
    rank: int = 0
    processes: int = 1
    trainings: int = 0
    """A method may train several networks in turn."""
    earlier_seconds: float = 0
    """What stopped attempts had spent on the work that was resumed."""

    def next_checkpoint(self) -> Path | None:
        self.trainings += 1
        return self.folder and self.folder / f"training-{self.trainings}.pt"


_current: ContextVar[Stage] = ContextVar("stage")


def current_stage() -> Stage:
    return _current.get(Stage())


@contextmanager
def on_stage(stage: Stage) -> Iterator[None]:
    token = _current.set(stage)
    try:
        yield
    finally:
        _current.reset(token)
