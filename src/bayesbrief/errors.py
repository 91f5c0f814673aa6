"""The one error type whose message is meant for users, and which parts of a message may be forwarded."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

MOST_CHOICES_SHOWN = 20
# Unicode reserves these code points for a program's internal use.
_OPEN, _MIDDLE, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_PRIVATE = re.compile(f"{_OPEN}(.*?){_MIDDLE}(.*?){_CLOSE}", re.S)
_PASSWORD = re.compile(r"(://[^\s:/@]*:)(?!\$\{\w+\}@)\S+(?=@)|(\b(?:password|passwd|pwd)=)[^\s&;']+", re.I)


def without_passwords(text: str) -> str:
    """As they stand in a database's URL."""
    return _PASSWORD.sub(r"\1\2***", text)


def private(text: str, instead: str = "") -> str:
    """Marks part of a message for the console and the logs alone. Reports and notifications show `instead`."""
    return f"{_OPEN}{re.sub(f'[{_OPEN}-{_CLOSE}]', '', in_full(text))}{_MIDDLE}{instead}{_CLOSE}"


def in_full(marked: str) -> str:
    return _PRIVATE.sub(r"\1", marked)


def forwardable(marked: str) -> str:
    return re.sub(" {2,}", " ", _PRIVATE.sub(r"\2", marked)).strip()


class InputError(ValueError):
    """Something the analyst can fix. The message names the key or row, the value and the fix."""

    def __init__(self, message: str) -> None:
        super().__init__(without_passwords(message))  # any message may quote a misplaced part of the config

    @property
    def marked(self) -> str:
        """With its `private` parts still marked, to be shown through `in_full` or `forwardable`."""
        return self.args[0]

    def __str__(self) -> str:
        return in_full(self.marked)

    def __format__(self, spec: str) -> str:
        """Keeps the marks, so that one message quoted in another cannot leak."""
        return format(self.marked, spec)


def offer(value: str, choices: Iterable[str], are_private: bool = True) -> str:
    """End an error message with the valid choices, the likeliest one first.

    Choices that come from a file are private unless they are labels of groups, segments, events or levels.
    """
    names = list(choices)
    listed = ", ".join(f"'{name}'" for name in names[:MOST_CHOICES_SHOWN])
    more = f" and {len(names) - MOST_CHOICES_SHOWN} more" if len(names) > MOST_CHOICES_SHOWN else ""
    close = get_close_matches(value, names, n=1)
    text = (f"Did you mean '{close[0]}'? " if close else "") + f"Choose from: {listed}{more}."
    return private(text, "`bayesbrief check` lists the choices.") if are_private else text
