"""The one error type whose message is meant for users."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_CHOICES_SHOWN = 20


class InputError(ValueError):
    """Something the analyst can fix. The message names the key or row, the value and the fix."""


def offer(value: str, choices: Iterable[str]) -> str:
    """End an error message with the valid choices, the likeliest one first."""
    names = list(choices)
    listed = ", ".join(f"'{name}'" for name in names[:MOST_CHOICES_SHOWN])
    more = f" and {len(names) - MOST_CHOICES_SHOWN} more" if len(names) > MOST_CHOICES_SHOWN else ""
    close = get_close_matches(value, names, n=1)
    return (f"Did you mean '{close[0]}'? " if close else "") + f"Choose from: {listed}{more}."
