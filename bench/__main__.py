"""`python -m bench`: a tool, or else an experiment."""

import signal
import sys
from importlib import import_module
from types import FrameType

from bench.commands import TOOLS
from bench.errors import UserError


def main(arguments: list[str]) -> int:
    is_tool = bool(arguments) and arguments[0] in TOOLS
    command = import_module(f"bench.commands.{arguments[0] if is_tool else 'experiment'}")
    try:
        status: int = command.main(arguments[1:] if is_tool else arguments)
    except (UserError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Finished runs are kept.", file=sys.stderr)
        return 128 + signal.SIGINT
    return status


def _stop(number: int, frame: FrameType | None) -> None:
    # Left to Lightning, a SIGTERM would end the sweep with status 0.
    sys.exit(128 + number)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, _stop)
    sys.exit(main(sys.argv[1:]))
