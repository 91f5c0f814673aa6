"""Cells as numbers, in the spellings that spreadsheets and locales give them."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from math import isnan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesbrief.sources.reading.column import SAMPLE_SIZE, TEXT, BadCell, Column, distinct, matches, without_missing

_SPACERS = " \u00a0\u202f\u2009'’"
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_PARTS = rf"^(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,{_SPACERS}]*\d)?\.?{_EXPONENT})(?P<after>\D*)$"
_COULD_BE_THOUSANDS = r"[-+]?[1-9]\d{0,2}\.\d{3}"
_NO_THOUSANDS = r"[-+]?(?:(?:0?|\d{4,})\.\d*|\d*\.(?:\d{0,2}|\d{4,}))"
_DECIMAL_COMMA = re.compile(r"\D{0,2}[\d.]+,(?:\d\d?|\d{4,})\D{0,2}")
_FRACTION, _GROUPED = re.compile(r"[.,]0*[1-9]\d*\D*$"), re.compile(r"\D*[1-9]\d{0,2}(?:[.,]\d{3})+\D*")
_FEWEST_BESIDE_LIMIT = 5
_DURATION = r"(?:(?P<days>\d+) days?,? )?(?P<hours>\d+):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d+)?)"
_UNIT = re.compile(
    r"%|(?:US|CA|AU|NZ|HK|[ACR])?\$|[€£¥₹₩₽₺₪₫₱฿¢]|kr\.?|zł|Kč|Fr\."
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
)
_SIGNS = {"#": 1.0, "+#": 1.0, "-#": -1.0, "−#": -1.0, "–#": -1.0, "#-": -1.0, "(#)": -1.0}
_LIMIT_SIGN = r"^\s*(?:[<>]=?|[≤≥])\s*"
_IS_A_LIMIT = (
    "is a limit, not a measurement. If this column is the outcome, set `kind: positive`, which counts such a value "
    "as lying beyond its limit."
)
_SET_DECIMAL = 'Set `read: {decimal: "."}` or `read: {decimal: ","}` to name the decimal mark.'
_NOT_A_NUMBER = "is not a number. Correct it, or leave the cell empty if the value is missing."


def to_numbers(column: Column, decimal: str | None, point_is_usual: bool) -> np.ndarray:
    """NaN where missing. `point_is_usual` says that 1.234 needs no further evidence to be a fraction."""
    if column.holds_numbers:
        values = column.stored_numbers()
    elif column.stored is None:
        values = _parse(without_missing(column.text()), decimal, point_is_usual)
    else:
        is_text = np.isnan(column.stored)
        parsed = _parse(without_missing(pc.if_else(is_text, column.text(), "")), decimal, point_is_usual)
        values = np.where(is_text, parsed, column.stored)
        refuse_mixed_units(column, values)
    _refuse(np.isinf(values), "is not a finite number. Correct it, or leave the cell empty if the value is missing.")
    return values


def split_limits(column: Column) -> tuple[Column, np.ndarray]:
    """The cells without the sign of a limit, and -1 for one such as <20, 1 for >1000, else 0."""
    if column.cells.type != TEXT:
        return column, np.zeros(len(column))
    text = column.text()
    is_limit = _is_limit(text)
    if not is_limit.any():
        return column, np.zeros(len(column))
    bare = pc.if_else(is_limit, pc.replace_substring_regex(text, _LIMIT_SIGN, ""), text)
    return replace(column, cells=bare), np.where(matches(text, r"\s*[<≤].*"), -1.0, 1.0) * is_limit


def looks_like_limited_amounts(column: Column) -> bool:
    """Numbers among limits, however many of those. Bands such as <50 and >=50 alone are labels."""
    cells = Column(pa.chunked_array([without_missing(column.text()).drop_null().unique()]))
    bare, sides = split_limits(cells)
    return bool(sides.any() and np.sum(sides == 0) > 1 and looks_numeric(bare))


def _is_limit(text: pa.ChunkedArray) -> np.ndarray:
    return matches(text, _LIMIT_SIGN + r"[^\d<>]{0,4}\d.*")


def refuse_mixed_units(column: Column, values: np.ndarray) -> None:
    """Over text and stored numbers alike, since a workbook stores 12% as 0.12."""
    if column.cells.type != TEXT or column.is_labelled:
        return
    has_unit = np.array(pc.match_substring_regex(column.text(), _UNIT.pattern), bool)
    if not has_unit.any():
        return
    units, codes = distinct(pc.struct_field(pc.extract_regex(column.text(), f"(?P<unit>{_UNIT.pattern})"), "unit"))
    first = codes[has_unit.argmax()]
    unit = units[first].as_py()
    # Beside 12%, a bare 0.5 could be 0.5% or 50%.
    needs_unit = has_unit | (np.abs(values) > 0) if unit == "%" else has_unit
    note = " (a workbook stores 12% as 0.12)" if unit == "%" and column.stored is not None else ""
    _refuse(
        needs_unit & (codes != first), f"is not in {unit}, as other rows are{note}. Convert the column to one unit."
    )


def has_decimal_commas(column: Column) -> bool:
    """Whether most cells are numbers such as 74,88, which nothing but a decimal comma explains."""
    return len(column.glance) > 2 and column.is_mostly(lambda text: bool(_DECIMAL_COMMA.fullmatch(text)))


def looks_numeric(column: Column) -> bool:
    """Whether most of the cells that are not missing are numbers."""
    if column.holds_numbers:
        return True
    if column.is_labelled:  # two labelled codes are answers, and 1 may stand for yes and 2 for no
        return len(without_missing(column.cells).drop_null().unique()) > 2
    return column.is_mostly(_is_number)


def _is_number(text: str) -> bool:
    if text.isascii() and text.removeprefix("-").replace(".", "", 1).isdecimal():  # the usual case, and quicker
        return True
    parts, digits = _number_patterns()
    found = parts.match(text)
    return bool(found and digits.fullmatch(found["digits"]) and not isnan(_sign(f"{found['before']}#{found['after']}")))


@cache
def _number_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(_PARTS, re.ASCII), re.compile(f"{_grammar('.')}|{_grammar(',')}", re.ASCII)


def shows_fractions(column: Column) -> bool:
    """1.234 alone does not, since its point may separate thousands."""
    return any(_FRACTION.search(text) and not _GROUPED.fullmatch(text) for text in column.glance)


def looks_like_durations(column: Column) -> bool:
    """Apart from `looks_numeric`, since 09:30:00 is a time of day in most columns other than an outcome."""
    return bool(matches(column.sample(), _DURATION).any())


def _parse(text: pa.ChunkedArray, decimal: str | None, point_is_usual: bool) -> np.ndarray:
    with suppress(pa.ArrowInvalid):
        plain = np.array(text.cast(pa.float64()))
        if decimal == "." or (decimal is None and not _may_have_thousands(text, point_is_usual)):
            return plain
    present = np.array(text.is_valid(), bool)
    _refuse(_is_limit(text), _IS_A_LIMIT)
    if present.any() and matches(text.slice(int(present.argmax()), 1), _DURATION).any():
        return _seconds(text, present)
    digits, signs = _undress(text, present)
    fits = {mark: matches(digits, _grammar(mark)) for mark in ".,"}
    _refuse(present & ~fits["."] & ~fits[","], _NOT_A_NUMBER)
    mark = decimal or _infer_decimal(digits, fits["."], fits[","], point_is_usual)
    reason = "that `read.decimal` names" if decimal else "of the other rows"
    _refuse(present & ~fits[mark], f"does not use the decimal mark '{mark}' {reason}. Use one mark throughout.")
    bare = pc.replace_substring_regex(digits, f"[{_other(mark)}{_SPACERS}]", "")
    values = signs * np.array(pc.replace_substring(bare, ",", ".").cast(pa.float64()))
    refuse_mixed_units(Column(text), values)
    return values


def _may_have_thousands(text: pa.ChunkedArray, point_is_usual: bool) -> bool:
    """A quick look at plain numbers, which spares nearly all columns the full grammar."""
    if not pc.any(pc.match_substring(text, ".")).as_py() or matches(text[:SAMPLE_SIZE], _NO_THOUSANDS).any():
        return False
    return not point_is_usual or _is_odd_for_fractions(text)


def _is_odd_for_fractions(digits: pa.ChunkedArray) -> bool:
    """As 1.070 is beside 977 or 0: fractions padded with zeros are all padded, and whole ones are no larger."""
    whole = np.abs(np.array(digits.filter(matches(digits, r"[-+]?(?:0|[1-9]\d{0,2})")).cast(pa.float64())))
    if not len(whole) or not len(grouped := digits.filter(matches(digits, _COULD_BE_THOUSANDS))):
        return False
    fractions = np.abs(np.array(grouped.cast(pa.float64())))
    if len(fractions) >= _FEWEST_BESIDE_LIMIT and whole.min() == whole.max():
        if 0 < whole[0] < 100:  # 30 is a time limit beside 5.109, but would be a strange amount beside 5109
            return False
    elif not whole.any():  # too few cells to make anything of a bare 0
        return False
    return bool(pc.any(pc.ends_with(grouped, "0")).as_py() or whole.max() > 2 * fractions.max())


def _seconds(text: pa.ChunkedArray, present: np.ndarray) -> np.ndarray:
    _refuse(present & ~matches(text, _DURATION), "is not a duration like 1:05:30, as other rows are.")
    parts = pc.extract_regex(text, _DURATION)
    units = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
    counts = {name: pc.utf8_lpad(pc.struct_field(parts, name), 1, "0").cast(pa.float64()) for name in units}
    return np.sum([np.array(counts[name]) * seconds for name, seconds in units.items()], axis=0)


def _undress(text: pa.ChunkedArray, present: np.ndarray) -> tuple[pa.ChunkedArray, np.ndarray]:
    """Take signs, parentheses and units off the digits. Few distinct texts, such as `-$#`, stand around them."""
    parts = pc.extract_regex(text, _PARTS)
    before, digits, after = (pc.struct_field(parts, name) for name in ("before", "digits", "after"))
    affixes, codes = distinct(pc.binary_join_element_wise(before, after, pa.scalar("#", TEXT)))
    signs = np.array([_sign(affix) for affix in affixes.to_pylist()])[codes]
    _refuse(present & np.isnan(signs), _NOT_A_NUMBER)
    return digits, signs


@lru_cache
def _sign(affix: str | None) -> float:
    """NaN if the text around the digits is anything but a sign and a unit."""
    return _SIGNS.get("".join(_UNIT.sub("", affix or "", count=1).split()), np.nan)


def _grammar(mark: str) -> str:
    """Unsigned numbers with this decimal mark, grouped in threes or the Indian way (12,34,567)."""
    spacer = f"[{_other(mark)}{_SPACERS}]"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{spacer}\d{{3}})+{indian})"
    return rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+){_EXPONENT}"


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _infer_decimal(
    digits: pa.ChunkedArray, fits_point: np.ndarray, fits_comma: np.ndarray, point_is_usual: bool
) -> str:
    """The mark that most cells demand. Cells such as 1,234 fit both and demand neither."""
    points, commas = (fits_point & ~fits_comma).sum(), (fits_comma & ~fits_point).sum()
    if points and points >= commas:
        return "."
    either = fits_point & fits_comma
    with_point = either & matches(digits, r".*\..*")
    if not commas:
        is_in_doubt = not point_is_usual or _is_odd_for_fractions(digits)
        unsettled = (either & matches(digits, ".*,.*")) | (with_point & is_in_doubt)
    else:
        # Where points are usual, one mistyped 1,5 must not multiply every 1.234 by a thousand.
        unsettled = with_point & (point_is_usual and not (~fits_point & matches(digits, r".*\..*")).any())
    _refuse(unsettled, f"could have either a decimal mark or a thousands separator. {_SET_DECIMAL}")
    return "," if commas else "."


def _refuse(bad: np.ndarray, problem: str) -> None:
    if bad.any():
        raise BadCell(int(bad.argmax()), problem)
