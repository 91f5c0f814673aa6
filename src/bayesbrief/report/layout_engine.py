"""WeasyPrint, with the two places where this package works around it."""

import ctypes.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# It looks for its libraries under every system's names, and on Linux each miss starts ldconfig, a compiler and a
# linker: about a hundred processes in all. Linux's own names load without any search.
_find_library = ctypes.util.find_library
if sys.platform == "linux":
    ctypes.util.find_library = lambda name: None
try:
    import weasyprint
    from weasyprint.svg import Node
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import FatalURLFetchingError, URLFetcher
finally:
    ctypes.util.find_library = _find_library

__all__ = ["FatalURLFetchingError", "FontConfiguration", "URLFetcher", "labels_set_whole", "weasyprint"]

PLACE_EACH_LETTER = {"dx", "dy", "rotate", "letter-spacing", "textLength"}


class _Whole(str):
    def __iter__(self) -> Iterator[str]:
        yield str(self)


@contextmanager
def labels_set_whole() -> Iterator[None]:
    """It sets SVG text letter by letter, which is slow, and loses kerning and the joins of scripts such as Arabic."""
    letters = Node.text

    def whole(node: Node) -> str | None:
        text = letters.fget(node)
        has_one_place = all(len(node.get(axis, "").replace(",", " ").split()) <= 1 for axis in "xy")
        return _Whole(text) if text and has_one_place and not PLACE_EACH_LETTER & node.attrib.keys() else text

    Node.text = property(whole)
    try:
        yield
    finally:
        Node.text = letters
