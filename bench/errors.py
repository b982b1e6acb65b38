"""Failures that a user can fix. They are shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Its message names the cause and the fix."""


class DivergedError(UserError):
    """Training gave numbers that are not finite. A search goes on without that candidate."""


def did_you_mean(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid word nearest to `word`, or nothing if there are none."""
    by_lower_case = {option.lower(): option for option in valid}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0)
    return f"Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
