"""Cells as dates and times."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa

from bayesbrief.data.reading.column import BadCell, Column, distinct, without_missing

# Spelled out because the `calendar` module follows the machine's locale.
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, 4, None)}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
_CLOCK = re.compile(
    r"(?:t|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?$"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})[-/](\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)(?:[-/]|\. ?)(\d\d?)(?:[-/]|\. ?)(\d{4}|\d\d)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1)


def to_dates(column: Column, day_first: bool | None) -> np.ndarray:
    """datetime64[s], NaT where missing. Times with a zone are converted to UTC."""
    if column.holds_times:
        return np.array(column.cells).astype("datetime64[s]")
    text = without_missing(column.text())
    for iso_type in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            text[:1].cast(iso_type)  # a failing cast is slow on a long column
            return np.array(text.cast(iso_type)).astype("datetime64[s]")
    values, codes = distinct(text)
    readings = np.array([_readings(value or "") for value in values.to_pylist()], "datetime64[s]").reshape(-1, 2)
    as_day_first, as_month_first = readings[codes].T
    present = np.array(text.is_valid(), bool)
    if day_first is None:
        day_first = _infer_day_first(as_day_first, as_month_first)
    dates = as_day_first if day_first else as_month_first
    if (bad := present & np.isnat(dates)).any():
        index = int(bad.argmax())
        if np.isnat(readings[codes[index]]).all():
            raise BadCell(index, "is not a date. Write it like 2024-01-31, or leave the cell empty.")
        first = "day" if day_first else "month"
        raise BadCell(index, f"is not a date with the {first} first. Use one order, and check `read.day_first`.")
    return dates.copy()


def looks_like_dates(column: Column) -> bool:
    """Whether most cells that are not missing are dates. Plain numbers never count."""
    if column.holds_times or column.holds_numbers:
        return column.holds_times
    sample = column.sample().to_pylist()
    dates = {text for text in set(sample) if not _NUMBER.fullmatch(text) and any(_readings(text))}
    return sum(text in dates for text in sample) > len(sample) / 2


def _infer_day_first(as_day_first: np.ndarray, as_month_first: np.ndarray) -> bool:
    fails_day_first, fails_month_first = np.isnat(as_day_first), np.isnat(as_month_first)
    if (fails_day_first != fails_month_first).any():
        return bool(fails_day_first.sum() <= fails_month_first.sum())
    if (ambiguous := ~fails_day_first & (as_day_first != as_month_first)).any():
        raise BadCell(
            int(ambiguous.argmax()),
            "could have the day or the month first. Set `read: {day_first: true}` or `read: {day_first: false}`.",
        )
    return True


def _readings(text: str) -> tuple[datetime | None, datetime | None]:
    """The moment if the day comes first, and if the month does. Most spellings give the same for both."""
    text = _WEEKDAY.sub("", " ".join(text.lower().split()))
    if _NUMBER.fullmatch(text):
        return (_from_number(text),) * 2
    clock = _CLOCK.search(text)
    text = text[: clock.start()] if clock else text
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = found.groups()
        return _moment(year, second, first, clock), _moment(year, first, second, clock)
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, *_ = *filter(None, found.groups()), "1"
        return (_moment(year, month, day, clock),) * 2
    return (_with_month_name(text, clock),) * 2


def _with_month_name(text: str, clock: re.Match[str] | None) -> datetime | None:
    """5 Jan 2024, 05-Jan-24, January 5th, 2024, 2024-Jan-05 or Jan 2024."""
    words = re.findall(r"[^\W\d]+|\d+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text))
    numbers = [word for word in words if word.isdecimal()]
    names = [word for word in words if not word.isdecimal()]
    if len(names) != 1 or names[0] not in _MONTHS or not numbers:
        return None
    if len(numbers[0]) == 4:
        numbers = [*(numbers[1:] or ["1"]), numbers[0]]
    return _moment(numbers[1], str(_MONTHS[names[0]]), numbers[0], clock) if len(numbers) == 2 else None


def _from_number(text: str) -> datetime | None:
    """Told apart by their digits: a spreadsheet's day number, 20240131, and Unix seconds or milliseconds."""
    match len(text.partition(".")[0]):
        case 5:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86_400))
        case 8:
            return _moment(text[:4], text[4:6], text[6:8], None)
        case 10 | 13:
            return _UNIX_EPOCH + timedelta(seconds=int(text[:10]))
    return None


def _moment(year: str, month: str, day: str, clock: re.Match[str] | None) -> datetime | None:
    century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900  # the POSIX rule
    try:
        moment = datetime(century + int(year), int(month), int(day))
        if clock is None:
            return moment
        hour = int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + (12 if clock["half"] == "pm" else 0)
        moment = moment.replace(hour=hour, minute=int(clock["minute"]), second=int(clock["second"] or 0))
        zone = timedelta(hours=int(clock["zone_hours"] or 0), minutes=int(clock["zone_minutes"] or 0))
        return moment + zone if clock["sign"] == "-" else moment - zone
    except (ValueError, OverflowError):
        return None
