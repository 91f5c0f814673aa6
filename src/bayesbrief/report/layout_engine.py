"""WeasyPrint, imported without a search for its libraries under the names that other systems give them.

On Linux each such name starts ldconfig, a compiler and a linker: about a hundred processes in all. The system's own
names load without any search.
"""

import ctypes.util
import sys

_find_library = ctypes.util.find_library
if sys.platform == "linux":
    ctypes.util.find_library = lambda name: None
try:
    import weasyprint
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import FatalURLFetchingError, URLFetcher
finally:
    ctypes.util.find_library = _find_library

__all__ = ["FatalURLFetchingError", "FontConfiguration", "URLFetcher", "weasyprint"]
