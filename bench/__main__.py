"""`python -m bench`: a tool, or else an experiment."""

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
        print(disk_problem(error) or error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Finished work is kept.", file=sys.stderr)
        return 128 + signal.SIGINT
    return status


if __name__ == "__main__":
    exit_on_sigterm()
    sys.exit(main(sys.argv[1:]))
