"""The worker processes of this launcher slot. One that is killed takes only its own job with it."""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory

from bench.cores import THREAD_VARIABLES, cores
from bench.sweep.failures import Failure, death
from bench.sweep.tickets import Order, Ticket, Word

PATIENCE_SECONDS = 0.5
OF_THE_SLOT = ("CUDA_VISIBLE_DEVICES", "BENCH_DATA", "BENCH_CACHE")
"""A launcher may change these from job to job."""


class SweepStoppedError(Exception):
    """The command that asked for the job was stopped."""


@dataclass(frozen=True)
class Setting:
    """Workers are kept from job to job, and import torch once, while this stays the same."""

    sweep: Path
    working_folder: Path
    processes: int
    environment: dict[str, str]

    @classmethod
    def of(cls, ticket: Ticket) -> "Setting":
        environment = {name: os.environ[name] for name in OF_THE_SLOT if name in os.environ}
        if ticket.threads != "all" or ticket.processes > 1:
            threads = ticket.threads if isinstance(ticket.threads, int) else cores()
            environment |= dict.fromkeys(THREAD_VARIABLES, str(max(1, threads // ticket.processes)))
        if ticket.threads != "all":
            environment["TTY_COMPATIBLE"] = "0"  # several progress bars would overwrite each other
        if ticket.processes > 1:
            environment["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
        return cls(ticket.sweep, ticket.working_folder, ticket.processes, environment)


class Team:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.words = SimpleQueue[Word]()
        self.workers = [self._start(rank) for rank in range(setting.processes)]

    def do(self, ticket: Ticket, hear: Callable[[Word], None]) -> Failure | None:
        with TemporaryDirectory() as scratch:
            meeting_file = Path(scratch, "meeting") if len(self.workers) > 1 else None
            for rank in range(len(self.workers)):
                self._send(Order(ticket=ticket, rank=rank, meeting_file=meeting_file))
            while (word := self._next_word(ticket)).kind != "end":
                hear(word)
                for rank in range(1, len(self.workers)) if word.kind == "fit" else ():
                    self._send(Order(ticket=ticket, rank=rank, fit=word.fit, values=word.values))
        return word.failure

    def stop(self, gently: bool) -> None:
        """Gently, a worker clears its progress bar and its half-written files first."""
        for worker in self.workers if gently else ():
            worker.terminate()
        for worker in self.workers:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(PATIENCE_SECONDS * gently)
            worker.kill()
            worker.wait()
            with suppress(OSError):
                worker.stdin and worker.stdin.close()

    def _start(self, rank: int) -> subprocess.Popen[str]:
        own = {"LOCAL_RANK": str(rank)} if self.setting.processes > 1 else {}
        worker = subprocess.Popen(
            [sys.executable, "-m", "bench.sweep.work"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.setting.working_folder,
            env=os.environ | self.setting.environment | own | ({"TTY_COMPATIBLE": "0"} if rank else {}),
            encoding="utf-8",
        )
        threading.Thread(target=self._listen, args=[worker], daemon=True).start()
        threading.Thread(target=lambda: self.words.put(_last_word(worker)), daemon=True).start()
        return worker

    def _listen(self, worker: subprocess.Popen[str]) -> None:
        assert worker.stdout is not None
        with worker.stdout as lines:
            for line in lines:
                with suppress(ValueError):  # cut off by a kill, or printed while Python started
                    self.words.put(Word.model_validate_json(line))

    def _send(self, order: Order) -> None:
        with suppress(OSError):  # its death is reported as a word
            print(order.model_dump_json(), file=self.workers[order.rank].stdin, flush=True)

    def _next_word(self, ticket: Ticket) -> Word:
        while ticket.sweep.is_dir():
            with suppress(Empty):
                return self.words.get(timeout=PATIENCE_SECONDS)
        raise SweepStoppedError


def _last_word(worker: subprocess.Popen[str]) -> Word:
    return Word(kind="end", failure=death(worker.wait()))


_kept: list[Team] = []


def perform(ticket: Ticket, hear: Callable[[Word], None]) -> Failure | None:
    """Have the job done. Workers that met a crash, or trained together, are not used again."""
    setting = Setting.of(ticket)
    if _kept and (_kept[0].setting != setting or not _kept[0].words.empty()):
        dismiss()
    team = _kept.pop() if _kept else Team(setting)
    try:
        failure = team.do(ticket, hear)
    except BaseException:
        team.stop(gently=True)
        raise
    if ticket.processes == 1 and (failure is None or failure.cause in ("refused", "diverged")):
        _kept.append(team)
    else:
        team.stop(gently=False)
    return failure


@atexit.register
def dismiss() -> None:
    while _kept:
        _kept.pop().stop(gently=False)
