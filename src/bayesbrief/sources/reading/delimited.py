"""Reads CSV and other delimited text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import batched, islice

import pyarrow as pa
import pyarrow.csv

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError, private
from bayesbrief.sources.reading.column import TEXT, Column
from bayesbrief.sources.reading.grid import Grid
from bayesbrief.sources.reading.header import Header, find_header, no_header, rows_to_search
from bayesbrief.sources.reading.limits import check_shape
from bayesbrief.sources.reading.numbers import has_decimal_commas
from bayesbrief.sources.reading.spelling import quote, tidy
from bayesbrief.sources.reading.table import Source

SEPARATORS = ",;\t|"
ROWS_PER_BATCH = 10_000
MOST_MISFITS_KEPT = 100
LEAST_BLOCK, BLOCK_PER_COLUMN = 1 << 20, 1 << 16  # in bytes
_MARKUP = re.compile(rb"\s*(?:<(?:!doctype|html|head|meta|body|table|div|style|\?xml)\b|MIME-Version:)", re.I)


def read_delimited(file: str, data: bytes, options: ReadOptions, wanted: Sequence[str], rows_before: int = 0) -> Grid:
    """`rows_before` are the rows of the file that lie between the header and the rest of `data`."""
    if _MARKUP.match(data):
        raise InputError(
            f"{file} is a web page (HTML or XML), whatever its name says. Open it in a spreadsheet program and save "
            "it as .xlsx or CSV."
        )
    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    check_shape(file, lines - 1, 0)
    separator, header = _find_layout(file, data, options, wanted)
    check_shape(file, 0, len(header.names))
    if _has_row_names(file, data, separator, header):
        data = separator.encode() + data
        separator, header = _find_layout(file, data, options, wanted)
    cells = _read_regular(data, separator, header, lines)
    cells, misfits = _read_irregular(file, data, separator, header, rows_before) if cells is None else (cells, [])
    columns = [Column(each) for each in cells]
    point_is_usual = len(columns) == 1 or separator in ",\t"
    if point_is_usual and len(columns) > 1 and (separator == "\t" or b'"' in data):
        point_is_usual = not any(map(has_decimal_commas, columns))
    return Grid(Source(file, point_is_usual), header.names, columns, header.row_number + rows_before + 1, misfits)


def layout_of(file: str, data: bytes, options: ReadOptions, wanted: Sequence[str]) -> tuple[bytes, ReadOptions]:
    """The text up to the end of the header, and the settings that read later rows under it in the same way."""
    separator, header = _find_layout(file, data, options, wanted)
    lines = io.BytesIO(data)
    list(islice(csv.reader(map(bytes.decode, lines), delimiter=separator, skipinitialspace=True), header.row_number))
    return data[: lines.tell()], options.model_copy(update={"separator": separator, "header_row": header.row_number})


def _has_row_names(file: str, data: bytes, separator: str, header: Header) -> bool:
    """R's write.table starts each row with its quoted name, and gives that column no field in the header."""
    if header.row_number != 1 or not re.match(rb'"[^\n]*"\n"', data):
        return False
    rows = list(islice(_records(file, data, separator), 1, rows_to_search(None)))
    if any(len(row) != len(header.names) + 1 or not row[-1] for row in rows):
        return False
    names = {row[0] for row in rows}
    # Between commas, the extra field could be the decimals of a number.
    return len(names) == len(rows) and (separator != "," or all(map(str.isdecimal, names)))


def _records(file: str, data: bytes, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines: Iterator[str] = map(bytes.decode, io.BytesIO(data))
    if strict:  # spaces after a closing quote are harmless
        padding = re.compile(rf'" +(?={re.escape(separator)}|$)')
        lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    count = 0
    try:
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            count += 1
            yield record
    except csv.Error:
        if strict:
            raise InputError(
                f'Row {count + 1} of {file} has a quotation mark (") that is not closed where its field ends. '
                "Close it or remove it."
            ) from None


def _find_layout(file: str, data: bytes, options: ReadOptions, wanted: Sequence[str]) -> tuple[str, Header]:
    """The separator that reveals the most wanted names, and then gives the most rows the header's width."""
    layouts = []
    for separator in options.separator or SEPARATORS:
        rows = list(islice(_records(file, data, separator), rows_to_search(options.header_row)))
        if header := find_header(rows, wanted, options.header_row):
            layouts.append((separator, header))
    if not layouts:
        raise no_header(file, options.header_row)
    separator, header = max(layouts, key=lambda layout: (layout[1].wanted_found, layout[1].rows_alike))
    if len(header.names) == 1 and options.separator is None and separator == ",":
        return ";", header  # the commas of a lone column belong to its numbers
    return separator, header


def _read_regular(data: bytes, separator: str, header: Header, lines: int) -> list[pa.ChunkedArray] | None:
    """The fast route. None unless every line is one row with as many fields as the header."""
    if b'"' in data and f'{separator} "'.encode() in data:  # Arrow would keep these quotes as text
        return None
    names = [str(number) for number in range(len(header.names))]
    block_size = max(LEAST_BLOCK, BLOCK_PER_COLUMN * len(names))  # a column in many short chunks is slow to use
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=header.row_number - 1, block_size=block_size),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT)),
        )
    except pa.ArrowInvalid:
        return None
    # Arrow skips lines, not rows, so a title cell of several lines would put the row numbers out.
    starts_at_header = [tidy(column[0].as_py()) for column in table.columns] == header.names
    return table[1:].columns if starts_at_header and table.num_rows == lines - header.row_number + 1 else None


def _read_irregular(
    file: str, data: bytes, separator: str, header: Header, rows_before: int
) -> tuple[list[pa.ChunkedArray], list[tuple[int, str]]]:
    """Row by row, for cells of several lines, lines of spaces, stray quotes and rows of another width."""
    width = len(header.names)
    named = max(number for number, name in enumerate(header.names, 1) if name)
    chunks: list[list[pa.Array]] = [[] for _ in header.names]
    misfits: list[tuple[int, str]] = []
    first_long, has_exact_row = None, False
    records = enumerate(_records(file, data, separator, strict=True), rows_before + 1)
    for batch in batched(islice(records, header.row_number, None), ROWS_PER_BATCH, strict=False):
        for number, row in batch:
            if len(misfits) < MOST_MISFITS_KEPT and "".join(row).strip():
                if len(row) < named or "".join(row[width:]).strip():
                    misfits.append(_misfit(file, number, row, separator, width))
                elif len(row) > width:
                    first_long = first_long or _misfit(file, number, row, separator, width)
                else:
                    has_exact_row = has_exact_row or row != header.names
                # Some programs end every row with a separator. On some rows only, a value was split in two.
                if first_long and has_exact_row:
                    misfits.append(first_long)
                    first_long = None
            if len(row) != width:
                # Joined rather than cut, so that a row with text only beyond the header is not taken for empty.
                row[:] = [*row[: width - 1], "".join(row[width - 1 :]), *[""] * width][:width]
        for column, cells in zip(chunks, zip(*(row for _, row in batch), strict=True), strict=True):
            column.append(pa.array(cells, TEXT))
    return [pa.chunked_array(column, TEXT) for column in chunks], sorted(misfits)


def _misfit(file: str, number: int, row: list[str], separator: str, width: int) -> tuple[int, str]:
    fix = f"Put quotes around values that contain {separator!r}" if len(row) > width else "Add the missing fields"
    fields = "1 field" if len(row) == 1 else f"{len(row)} fields"
    shown = private(f": {quote(separator.join(row))}")
    return number, (
        f"Row {number} of {file} has {fields} but the header has {width}{shown}. {fix}, or check `read.separator` "
        "and `read.header_row`."
    )
