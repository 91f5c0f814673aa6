"""Whether bayesbrief wrote a file. Nothing else may be replaced or removed.

The proof is in the file itself, so it survives a killed run, a copy of the study and the loss of results/.
"""

import csv
import html
import io
import json
import re
import zlib
from collections.abc import Callable
from pathlib import Path

PAGE_MARK = '<meta name="generator" content="bayesbrief">'
DRAWS_MARK = "written_by_bayesbrief"
SUMMARY_START = b"analysis,status,produced,group,baseline,estimand,verdict,"
# Release 0.1 put no mark in its figures. They are known by these names, with an opening tag that no editor writes.
UNMARKED_FIGURES = re.compile(
    "data|models|predictive|updating|diagram|difference|bayes_factor|prior_width|segments|grid"
    "|(looks|trend)_(size|evidence)"
)
UNMARKED_FIGURE_START = re.compile(rb'<svg xmlns:xlink="[^"]+" width="[\d.]+pt" [^>\n]* version="1.1"><')


def is_ours(path: Path) -> bool:
    try:
        return not path.is_symlink() and _PROOFS[path.suffix](path, path.read_bytes())
    except OSError, ValueError, KeyError, zlib.error, csv.Error:
        return False


def is_free(path: Path) -> bool:
    """Whether writing there would lose nothing of anyone else's."""
    if path.is_symlink():
        return False
    return not path.exists() or (path.is_file() and not path.stat().st_size) or is_ours(path)


def marked_page(page: str) -> bytes:
    """The analyst's own template may leave the mark out."""
    return (page if PAGE_MARK in page else f"{page}\n<!-- {PAGE_MARK} -->\n").encode()


def marked_figure(name: str, svg: str) -> bytes:
    return svg.encode() + _figure_mark(name)


def _figure_mark(name: str) -> bytes:
    return f"<!-- bayesbrief figure: {name} -->\n".encode()


def _is_our_figure(path: Path, content: bytes) -> bool:
    if UNMARKED_FIGURES.fullmatch(path.stem) and UNMARKED_FIGURE_START.match(content):
        return True
    return content.startswith(b"<svg ") and content.endswith(_figure_mark(path.stem))


def _is_our_record(path: Path, content: bytes) -> bool:
    """By its opening, which a file cut short still has. A copy under another name is the analyst's."""
    name = re.escape(json.dumps(path.stem, ensure_ascii=False).encode())
    return bool(re.match(rb'\{\r?\n "format_version": \d+,\s+"name": ' + name + b",", content))


def _is_our_summary(path: Path, content: bytes) -> bool:
    return content.startswith(b"\xef\xbb\xbf" + SUMMARY_START)


def _is_our_page(path: Path, content: bytes) -> bool:
    """A page from the analyst's own template, as 0.1 wrote it, is known by quoting the headline stored beside it."""
    if PAGE_MARK.encode() in content:
        return True
    text = html.unescape(content.decode())
    return any(headline and headline in text for headline in _headlines_beside(path))


def _headlines_beside(page: Path) -> list[str]:
    source = page.with_name("summary.csv") if page.stem == "index" else page.with_suffix(".json")
    if not is_ours(source):
        return []
    text = source.read_text(encoding="utf-8-sig")
    rows = csv.DictReader(io.StringIO(text)) if page.stem == "index" else [json.loads(text)]
    return [row.get("headline") or row.get("error") or "" for row in rows]


def _is_our_pdf(path: Path, content: bytes) -> bool:
    """A viewer that saves notes in a PDF either appends a second ending or names itself as the producer."""
    if content.count(b"%%EOF") != 1:
        return False
    starts = re.finditer(rb"/Type\s*/ObjStm.*?stream\r?\n", content, re.S)
    objects = b"".join(zlib.decompressobj().decompress(content[start.end() :]) for start in starts)
    is_printed_here = b"/Producer (WeasyPrint" in objects
    return is_printed_here and (b"/Creator (bayesbrief)" in objects or is_ours(path.with_suffix(".html")))


def _is_our_draws(path: Path, content: bytes) -> bool:
    """Release 0.1 left no mark, but always wrote the group `by_model`."""
    return content.startswith(b"\x89HDF") and (DRAWS_MARK.encode() in content or b"by_model" in content)


_PROOFS: dict[str, Callable[[Path, bytes], bool]] = {
    ".svg": _is_our_figure,
    ".json": _is_our_record,
    ".csv": _is_our_summary,
    ".html": _is_our_page,
    ".pdf": _is_our_pdf,
    ".nc": _is_our_draws,
}
