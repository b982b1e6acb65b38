"""`python -m bench`: a tool, or else an experiment."""

import gc
import signal
import sys
from importlib import import_module

from bench.commands import TOOLS
from bench.errors import UserError, disk_problem
from bench.signals import exit_on_sigterm


def main(arguments: list[str]) -> int:
    is_tool = bool(arguments) and arguments[0] in TOOLS
    command = import_module(f"bench.commands.{arguments[0] if is_tool else 'experiment'}")
    try:
        status: int = command.main(arguments[1:] if is_tool else arguments)
    except (UserError, OSError) as error:
        print((isinstance(error, OSError) and disk_problem(error)) or error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Finished work is kept.", file=sys.stderr)
        return 128 + signal.SIGINT
    return status


if __name__ == "__main__":
    exit_on_sigterm()
    # The collector would scan torch's objects again and again as they load, and once more at the exit.
    gc.set_threshold(500_000)
    exit_status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(exit_status)
