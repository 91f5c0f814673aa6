"""Reads files that are too large for memory a piece at a time, for a query to reduce."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.sources.locate import PARQUET_SUFFIXES
from bayesbrief.sources.reading.delimited import layout_of, read_delimited
from bayesbrief.sources.reading.files import combine, holds_text, read_table, table_from_grid, with_partition
from bayesbrief.sources.reading.overlap import refuse_overlap
from bayesbrief.sources.reading.packing import is_packed, stream_utf8, unpacked
from bayesbrief.sources.reading.table import Table
from bayesbrief.sources.reading.typed import read_parquet_opening

LARGE_BYTES = 64_000_000
PIECE_BYTES = 16_000_000
USUAL_PACKING = 8
ROWS_COMPARED = 500_000  # over all the files


def is_large(files: Sequence[Path]) -> bool:
    sizes = (file.stat().st_size * (USUAL_PACKING if is_packed(file) else 1) for file in files)
    return sum(sizes) > LARGE_BYTES


def is_text_file(path: Path) -> bool:
    with unpacked(path) as (stream, suffix):
        return holds_text(stream, suffix)


def read_in_pieces(path: Path, options: ReadOptions, hints: Sequence[str]) -> Iterator[Table]:
    """Each piece of a text file is read as a file of its own, under the same header. Other formats come whole."""
    if not is_text_file(path):
        yield read_table([path], options, hints, are_hints=True)
        return
    with unpacked(path) as (stream, _):
        blocks = _whole_rows(stream_utf8(path.name, stream, options.encoding, PIECE_BYTES))
        opening, rows_before = b"", 0
        for block, following in pairwise(chain(blocks, [None])):
            grid = read_delimited(path.name, opening + (block or b""), options, hints, rows_before)
            cut = options.model_copy(update={"footer_rows": 0}) if following else options
            table = table_from_grid(grid, cut, hints, is_typed=False, are_hints=True)
            yield with_partition(table, path)
            if not opening:
                opening, options = layout_of(path.name, block or b"", options, hints)
            options = options.model_copy(update={"skip_rows": 0})
            rows_before += len(grid.columns[0])


def refuse_overlapping_openings(files: Sequence[Path], options: ReadOptions, hints: Sequence[str]) -> None:
    """Copies and cumulative exports show in their first rows."""
    if len(files) > 1 and not options.allow_overlap:
        rows = ROWS_COMPARED // len(files) + 1
        refuse_overlap(combine([_opening(file, rows, options, hints) for file in files]))


def _opening(path: Path, rows: int, options: ReadOptions, hints: Sequence[str]) -> Table:
    if path.suffix.lower() in PARQUET_SUFFIXES:
        return with_partition(table_from_grid(read_parquet_opening(path, rows), options, []), path)
    piece = next(read_in_pieces(path, options, hints))
    return replace(piece.take(np.arange(min(rows, len(piece)))), suspects=[])


def _whole_rows(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Blocks that end with a row. The last takes in the remainder, so that it holds the whole of any footer."""
    waiting = b""
    for chunk in chunks:
        waiting += chunk
        if len(waiting) > 1.5 * PIECE_BYTES and (end := _end_of_row(waiting, PIECE_BYTES)):
            yield waiting[:end]
            waiting = waiting[end:]
    yield waiting


def _end_of_row(data: bytes, limit: int) -> int:
    """The last line end before `limit` that is outside quotes; if a stray quote leaves none, the last of all."""
    last = end = data.rfind(b"\n", 0, limit) + 1
    quotes = data.count(b'"', 0, end)
    while quotes % 2 and end:
        start = data.rfind(b"\n", 0, data.rfind(b'"', 0, end)) + 1
        quotes, end = quotes - data.count(b'"', start, end), start
    return end or last
