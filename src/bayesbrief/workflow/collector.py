"""Python's garbage collector, in processes that are this package's own."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between collections. A fit's garbage holds large arrays; a report's is small, but there is much of it.
WHILE_FITTING, WHILE_RENDERING = 50_000, 200_000


@contextmanager
def importing() -> Iterator[None]:
    """Imports make many objects and no garbage, so no collection need look at them, then or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
