"""A data file's bytes and text, whether it is stored plain, gzipped or alone in a zip archive."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

import webencodings

from bayesbrief.errors import InputError, private

_DOCUMENTS = (".md", ".pdf", ".html", ".docx")
_ENCODING_FIX = "Save it as CSV UTF-8, or set `read.encoding` to its encoding, such as cp1252 or utf-16-le."


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[IO[bytes], str]]:
    """The content, and the suffix that names its format."""
    try:
        if path.suffix.lower() == ".zip":
            with ZipFile(path) as archive, archive.open(member := _only_member(path, archive)) as stream:
                yield stream, PurePath(member.filename).suffix.lower()
        elif path.suffix.lower() == ".gz":
            with gzip.open(path) as inflated:
                yield cast(IO[bytes], inflated), PurePath(path.stem).suffix.lower()
        else:
            with path.open("rb") as stream:
                yield stream, path.suffix.lower()
    except BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError:
        raise InputError(f"{path.name} is cut short, damaged or packed in an unknown way. Export it again.") from None
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or 'it is damaged'}.") from None


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in (".gz", ".zip")


def stated_size(path: Path) -> int:
    """At least this many bytes, once unpacked. Gzip records its size only modulo 4 GB."""
    if path.suffix.lower() != ".zip":
        return path.stat().st_size
    with ZipFile(path) as archive:
        return _only_member(path, archive).file_size


def read_utf8(file: str, stream: IO[bytes], encoding: str) -> bytes:
    data = stream.read()
    if encoding.startswith("utf-8") and data.isascii() and b"\r" not in data and b"\0" not in data:
        return data
    return b"".join(stream_utf8(file, io.BytesIO(data), encoding))


def stream_utf8(file: str, stream: IO[bytes], encoding: str, size: int = -1) -> Iterator[bytes]:
    """The text, with every kind of line end turned into a line feed. A byte-order mark overrules `encoding`."""
    stated = webencodings.Encoding(encoding, codecs.lookup(encoding))  # Python's names and codecs, not the web's
    line_ends, lines = io.IncrementalNewlineDecoder(None, translate=True), 0
    try:
        for text in webencodings.iter_decode(iter(lambda: stream.read(size), b""), stated, errors="strict")[0]:
            if "\0" in text:
                raise InputError(f"{file} holds zero bytes, which text does not. {_ENCODING_FIX}")
            yield (data := line_ends.decode(text).encode())
            lines += data.count(b"\n")
    except UnicodeError as error:
        lines += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        raise InputError(
            f"Line {lines + 1} of {file} is not {encoding.removesuffix('-sig')} text. {_ENCODING_FIX}"
        ) from None
    if last := line_ends.decode("", final=True):
        yield last.encode()


def _only_member(path: Path, archive: ZipFile) -> ZipInfo:
    members = [member for member in archive.infolist() if not member.is_dir() and _may_be_data(member.filename)]
    if len(members) != 1:
        names = private(f" ({', '.join(member.filename for member in members[:5])})") if members else ""
        raise InputError(f"{path.name} holds {len(members)} data files{names}, not one. Unpack it, and name the files.")
    if members[0].flag_bits & 1:
        raise InputError(f"{path.name} needs a password. Unpack it first.")
    return members[0]


def _may_be_data(member: str) -> bool:
    name = PurePath(member).name.lower()
    return not name.startswith((".", "readme", "license", "licence")) and not name.endswith(_DOCUMENTS)
