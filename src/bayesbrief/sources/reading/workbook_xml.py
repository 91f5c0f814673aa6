"""What the workbook reader does not tell: how far a sheet reaches, uncalculated formulas and OpenDocument's merges."""

import re
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from bayesbrief.sources.reading.limits import check_size

CELLS_ALWAYS_READ = 2_000_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')
_FORMULA = re.compile(
    rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"([^>]*)>\s*'  # the cell
    rb"<(?:\w+:)?f\b(?:[^>]*/>|[^<]*</[^>]*>)\s*"  # its formula
    rb"(?:<(?:\w+:)?v>([^<]*))?"  # its result
)


@dataclass
class SheetFacts:
    """Rows and columns count from 0."""

    stray: tuple[int, int] | None = None
    """The last row and column in use, if nearly all the cells up to them are empty. The reader would hold them all."""
    uncalculated: dict[int, int] = field(default_factory=dict)
    """For each column with formulas that have no result, the last such row."""
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    """Top row, bottom row and column."""


def inspect_sheets(file: str, stream: IO[bytes]) -> dict[str, SheetFacts]:
    """By the sheet's name. Empty for the binary formats."""
    if not is_zipfile(stream):
        return {}
    with ZipFile(stream) as archive:
        check_size(file, sum(member.file_size for member in archive.infolist()))
        if "content.xml" in archive.namelist():
            content = archive.read("content.xml")
            sheets = ElementTree.fromstring(content).iter(f"{_TABLE}table")
            return {sheet.get(f"{_TABLE}name", ""): _opendocument_sheet(sheet, len(content)) for sheet in sheets}
        return _excel_sheets(archive) if "xl/workbook.xml" in archive.namelist() else {}


def _excel_sheets(archive: ZipFile) -> dict[str, SheetFacts]:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links}
    awaits_calculation = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    return {
        sheet.get("name", ""): _excel_sheet(archive.read(parts[link]), awaits_calculation)
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and parts.get(link) in archive.namelist()
    }


def _excel_sheet(xml: bytes, awaits_calculation: bool) -> SheetFacts:
    facts = SheetFacts()
    stated = _DIMENSION.search(xml, 0, 5000)
    # The stated size also takes in cells that are only formatted, which cost nothing.
    if not stated or _if_sparse(int(stated[2]) - 1, _column_index(stated[1]), len(xml)):
        row, letters = 1, {b"A"}
        for cell in _FILLED.finditer(xml):
            row = max(row, int(cell[2]))
            letters.add(cell[1])
        facts.stray = _if_sparse(row - 1, max(map(_column_index, letters)), len(xml))
    formulas = _FORMULA.findall(xml) if b"</f>" in xml or b":f>" in xml else []
    # Programs that write formulas without calculating them store no result, or 0 for every one.
    are_placeholders = awaits_calculation and all(result in (b"", b"0") for *_, result in formulas)
    for column, number, attributes, result in formulas:
        is_empty_text = not result and b't="str"' in attributes
        if not is_empty_text and (are_placeholders or not result):
            facts.uncalculated[_column_index(column)] = int(number) - 1
    return facts


def _opendocument_sheet(sheet: ElementTree.Element, size: int) -> SheetFacts:
    facts = SheetFacts()
    top = last_row = last_column = 0
    for row in sheet.iter(f"{_TABLE}table-row"):
        left, height = 0, int(row.get(f"{_TABLE}number-rows-repeated", 1))
        for cell in row:
            width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if any(key.endswith("}value-type") for key in cell.attrib):
                last_row, last_column = top + height - 1, max(last_column, left + width - 1)
            elif f"{_TABLE}formula" in cell.attrib and not len(cell):
                facts.uncalculated[left] = top
            if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                facts.merges += [(top, top + span - 1, column) for column in range(left, left + width)]
            left += width
        top += height
    facts.stray = _if_sparse(last_row, last_column, size)
    return facts


def _if_sparse(row: int, column: int, size: int) -> tuple[int, int] | None:
    """A filled cell takes some tens of bytes, so more cells than bytes means that few are filled."""
    return (row, column) if (row + 1) * (column + 1) > max(CELLS_ALWAYS_READ, size) else None


def _column_index(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1
