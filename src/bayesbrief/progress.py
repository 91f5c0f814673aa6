"""Where a long fit has got to, for someone who is watching the console or a notebook."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

QUIET_SECONDS, SECONDS_BETWEEN = 6.0, 5.0

_stages: dict[object, str] = {}  # outermost first


@contextmanager
def shown(name: str) -> Iterator[None]:
    """Prints a line every few seconds once the work has proved long. A log file gets none."""
    is_over, started = threading.Event(), time.monotonic()

    def keep_telling() -> None:
        wait = QUIET_SECONDS
        while not is_over.wait(wait):
            place = ", ".join(_stages.values()) or "working"
            sys.stderr.write(f"{name}: {place} ({time.monotonic() - started:.0f} s)\n")
            wait = SECONDS_BETWEEN

    if sys.stderr and (sys.stderr.isatty() or "ipykernel" in sys.modules):
        threading.Thread(target=keep_telling, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


@contextmanager
def stage(words: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that rewords the stage. Also a decorator."""
    key = object()
    _stages[key] = words
    try:
        yield lambda words: _stages.update({key: words})
    finally:
        del _stages[key]


def counted[T](items: Sequence[T], noun: str) -> Iterator[T]:
    """Each item is a stage, such as "model 3 of 8"."""
    if len(items) == 1:
        yield items[0]
        return
    for number, item in enumerate(items, 1):
        with stage(f"{noun} {number} of {len(items)}"):
            yield item
