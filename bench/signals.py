"""How a process ends when it is asked to."""

import signal
import sys


def exit_on_sigterm() -> None:
    """Through every `finally`, and with a failure. Left to Lightning, the status would be 0."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
