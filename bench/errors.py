"""Failures that a user can fix. They are shown without a traceback."""

import errno
import os
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EFBIG)


class UserError(Exception):
    """Its message names the cause and the fix."""


class DivergedError(UserError):
    """Training gave numbers that are not finite. A search goes on without that candidate."""


def causes(error: BaseException | None) -> Iterator[BaseException]:
    seen: list[BaseException] = []
    while error is not None and error not in seen:  # a cause that is raised again closes a circle
        seen.append(error)
        yield error
        error = error.__cause__ or error.__context__


def disk_problem(error: BaseException) -> str | None:
    """What to tell the user, if a write failed. Libraries wrap that in errors of their own."""
    for cause in causes(error):
        for reason in map(os.strerror, CANNOT_WRITE):
            if reason in str(cause):
                return cannot_write(getattr(cause, "filename", None) or "a file", reason)
    return None


def cannot_write(what: object, reason: object) -> str:
    return (
        f"Cannot write {what}: {reason}. Earlier records are unharmed. "
        "Make room, or choose another output_dir or BENCH_CACHE, and run the same line again."
    )


def missing_extra(feature: str, extra: str) -> str:
    return f"{feature} needs more packages. In your clone, run: pip install -c constraints.txt '.[{extra}]'"


def did_you_mean(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid word nearest to `word`, or nothing if there are none."""
    by_lower_case = {option.lower(): option for option in valid}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0)
    return f"Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
