"""Graphs kept between runs, beside PyTensor's compiled code. They depend on the code alone and hold no data."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytensor

from bayesbrief.resources import PACKAGE, library_versions

FOLDER = Path(pytensor.config.base_compiledir, "bayesbrief")
_DIGEST = hashlib.sha256().digest_size
# Taken on import, since the files may be edited while this process goes on running what they held before.
_SOURCES = (path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
_CODE = hashlib.sha256(b"".join(_SOURCES) + repr((library_versions(), pytensor.config.floatX)).encode()).digest()


def remembered[T](key: str, build: Callable[[], T]) -> T:
    """A file starts with a hash of the code and of its content, so one that is stale or half written is replaced."""
    file = FOLDER / hashlib.sha256(repr((PACKAGE, key)).encode()).hexdigest()
    with suppress(OSError):
        stored = file.read_bytes()
        if stored[:_DIGEST] == _seal(stored[_DIGEST:]):
            return pickle.loads(stored[_DIGEST:])
    graph = build()
    content = pickle.dumps(graph)
    with suppress(OSError):  # a full disk only costs time
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_seal(content) + content)
    return graph


def _seal(content: bytes) -> bytes:
    return hashlib.sha256(_CODE + content).digest()
