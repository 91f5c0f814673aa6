"""Reads Excel and OpenDocument workbooks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import IO
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError, offer, private
from bayesbrief.sources.reading.column import Column, cell_text
from bayesbrief.sources.reading.grid import Grid
from bayesbrief.sources.reading.header import Header, find_header, no_header, rows_to_search
from bayesbrief.sources.reading.limits import check_shape
from bayesbrief.sources.reading.table import Source, matching
from bayesbrief.sources.reading.workbook_xml import SheetFacts, inspect_sheets


def read_spreadsheet(file: str, stream: IO[bytes], options: ReadOptions, wanted: Sequence[str]) -> Grid:
    try:
        facts = inspect_sheets(file, stream)
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as workbook:
            sheet, header = _choose_sheet(file, workbook, facts, options, wanted)
    except (CalamineError, ParseError, KeyError) as error:
        raise InputError(
            f"{file} cannot be opened as a workbook{private(f' ({error})')}. "
            "Save it again, as .xlsx without a password."
        ) from None
    check_shape(file, sheet.height, sheet.width)
    about = facts.get(sheet.name, SheetFacts())
    grid = Grid(Source(file, point_is_usual=False), header.names, _columns(sheet, header, about), header.row_number + 1)
    for name in wanted:
        for index in map(grid.distinct_names.index, matching(name, grid.distinct_names)):
            if about.uncalculated.get(index, 0) >= header.row_number:
                raise InputError(
                    f"Column '{name}' of {file} holds formulas that were never calculated, as in row "
                    f"{about.uncalculated[index] + 1}. Open it in a spreadsheet program, recalculate it and save it."
                )
    return grid


def _choose_sheet(
    file: str, workbook: CalamineWorkbook, facts: dict[str, SheetFacts], options: ReadOptions, wanted: Sequence[str]
) -> tuple[CalamineSheet, Header]:
    if options.sheet is None:
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    elif not (names := matching(options.sheet, workbook.sheet_names)):
        choices = offer(options.sheet, workbook.sheet_names)
        raise InputError(f"`read.sheet` is '{options.sheet}', which is not a sheet of {file}. {choices}")
    candidates = []
    for name in names:
        if stray := facts.get(name, SheetFacts()).stray:
            raise InputError(
                f"{private(f'Sheet {name!r}', 'A sheet')} of {file} is nearly empty but reaches row "
                f"{stray[0] + 1:,} and column {stray[1] + 1:,}. Delete the stray cells (Ctrl+End goes there), or name "
                "another sheet in `read.sheet`."
            )
        try:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:  # OpenDocument
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        top = sheet.to_python(skip_empty_area=False, nrows=rows_to_search(options.header_row))
        if header := find_header([[cell_text(cell) for cell in row] for row in top], wanted, options.header_row):
            candidates.append((sheet, header))
    if not candidates:
        raise no_header(file, options.header_row)
    most_found = max(header.wanted_found for _, header in candidates)
    best = [(sheet, header) for sheet, header in candidates if header.wanted_found == most_found]
    if len(best) > 1:
        choices = offer("", [sheet.name for sheet, _ in best])
        raise InputError(f"Several sheets of {file} fit the columns named equally well. Set `read.sheet`. {choices}")
    return best[0]


def _columns(sheet: CalamineSheet, header: Header, facts: SheetFacts) -> list[Column]:
    """The cells beneath the header. One that is merged down several rows is stored once but belongs to each."""
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)  # or #DIV/0! would pass for a blank
    rows = [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in cells]
    merges = facts.merges
    with suppress(MergedCellsNotSupported):
        merges = [(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
    first, width = header.row_number, len(header.names)
    copied = np.zeros((len(rows), width), bool)
    for top, bottom, left in merges:
        if first <= top < len(rows) and left < width:
            copied[top + 1 : bottom + 1, left] = True
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    columns = [Column.from_values([row[index] for row in rows[first:]]) for index in range(width)]
    return [replace(column, copied=copied[first:, index]) for index, column in enumerate(columns)]
