"""Reads Excel and OpenDocument workbooks."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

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
from bayesbrief.data.reading.column import Column, cell_text
from bayesbrief.data.reading.grid import Grid
from bayesbrief.data.reading.header import Header, find_header, no_header, rows_to_search
from bayesbrief.data.reading.limits import check_shape
from bayesbrief.data.reading.table import Source, matching
from bayesbrief.errors import InputError, offer

SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_spreadsheet(path: Path, options: ReadOptions, wanted: Sequence[str]) -> Grid:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheet, header = _choose_sheet(path.name, workbook, options, wanted)
            check_shape(path.name, sheet.height, sheet.width)
            rows = _rows(sheet)[header.row_number :]
    except CalamineError as error:
        raise InputError(
            f"{path.name} cannot be opened as a workbook ({error}). Save it again, as .xlsx without a password."
        ) from None
    columns = [Column.from_values([row[index] for row in rows]) for index in range(len(header.names))]
    return Grid(Source(path.name, point_is_usual=False), header.names, columns, header.row_number + 1)


def _choose_sheet(
    file: str, workbook: CalamineWorkbook, options: ReadOptions, wanted: Sequence[str]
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


def _rows(sheet: CalamineSheet) -> list[list[Any]]:
    """From cell A1. A label merged down several rows is stored once but belongs to each of them."""
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)  # or #DIV/0! would pass for a blank
    rows = [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in cells]
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            if top < len(rows) and left < len(rows[top]) and isinstance(label := rows[top][left], str):
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = label
    return rows
