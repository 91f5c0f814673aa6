"""Cells as dates and times."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from bayesbrief.sources.reading.column import GLANCE_SIZE, BadCell, Column, distinct, without_missing

# Spelled out because the `calendar` module follows the machine's locale.
_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:end]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, 4, None)}
_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
WEEKDAYS = {name[:end]: day for day, name in enumerate(_WEEKDAY_NAMES.split(), 1) for end in (2, 3, 4, 5, None)}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
_CLOCK = re.compile(
    r"(?:t|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?$"
)
_ISO = re.compile(r"\d{4}(-\d\d(-\d\d([T ][\d:]+)?)?)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})[-/](\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)(?:[-/]|\. ?)(\d\d?)(?:[-/]|\. ?)(\d{4}|\d\d)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SPREADSHEET_DAYS_TO_1970 = 25_569
_EPOCH, _NO_TIME = datetime(1970, 1, 1), np.iinfo(np.int64).min  # NaT
DATES_REMEMBERED = 20_000
_NOT_A_DATE = "is not a date. Write it like 2024-01-31, or leave the cell empty."
_LIKELY_FROM, _LIKELY_UNTIL = np.datetime64("1990"), np.datetime64("2050")


def to_dates(column: Column, day_first: bool | None, skip_others: bool = False) -> np.ndarray:
    """datetime64[s], NaT where missing, and with `skip_others` where a cell is no date. Zones are converted to UTC."""
    if column.holds_times:
        return np.array(column.cells).astype("datetime64[s]")
    if (dates := _read_uniform(column, skip_others)) is not None:
        return dates
    spellings, codes = distinct(column.text())
    texts = without_missing(pa.chunked_array([spellings])).fill_null("").to_numpy()
    as_day_first, as_month_first = _both_ways(texts)[codes].T
    if day_first is None:
        day_first = _infer_day_first(as_day_first, as_month_first)
    dates = (as_day_first if day_first else as_month_first).copy()
    if not (is_unread := np.isnat(dates)).any():
        return dates
    is_neither = np.isnat(as_day_first) & np.isnat(as_month_first)
    if (bad := is_unread & ~is_neither).any():
        first = "day" if day_first else "month"
        problem = f"is not a date with the {first} first. Use one order, and check `read.day_first`."
        raise BadCell(int(bad.argmax()), problem)
    if not skip_others and (is_other := is_neither & (texts != "")[codes]).any():
        raise BadCell(int(is_other.argmax()), _NOT_A_DATE)
    return dates


def looks_like_dates(column: Column, numbers_too: bool) -> bool:
    """Whether most cells that are not missing are dates. Numbers count only if all of them give likely years."""
    if column.holds_times or (column.holds_numbers and not numbers_too):
        return column.holds_times
    if not numbers_too:
        return column.is_mostly(_is_written_date)
    return column.is_mostly(_is_written_date) or (
        _give_likely_years(column.glance)
        and column.is_mostly(lambda text: bool(_NUMBER.fullmatch(text)) or _is_written_date(text))
        and _give_likely_years(column.sample().to_pylist())
    )


@lru_cache(maxsize=DATES_REMEMBERED)
def _is_written_date(text: str) -> bool:
    return not _NUMBER.fullmatch(text.removeprefix("-")) and _seconds_both_ways(text) != (_NO_TIME, _NO_TIME)


def _give_likely_years(texts: list[str]) -> bool:
    """Of the numbers among them."""
    numbers = [float(text) for text in texts if _NUMBER.fullmatch(text)]
    if not numbers or min(numbers) < _SPREADSHEET_DAYS_TO_1970:
        return not numbers
    moments = _from_numbers(np.array(numbers))
    return bool(((moments >= _LIKELY_FROM) & (moments < _LIKELY_UNTIL)).all())


def to_span(text: str, day_first: bool | None) -> np.datetime64 | None:
    """A date from the config, as coarse as it is written: a month, a day or a time. None unless it is one date."""
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return np.datetime64(text)
    as_day_first, as_month_first = _both_ways([text])[0]
    readings = {True: [as_day_first], False: [as_month_first], None: [as_day_first, as_month_first]}[day_first]
    moments = {moment for moment in readings if not np.isnat(moment)}
    if len(moments) != 1:
        return None
    moment = moments.pop()
    if ":" in text or re.search(r"\d{10}|\d{5}\.", text):
        return moment
    is_month = len(re.findall(r"\d+", text)) + any(map(str.isalpha, text)) == 2
    return moment.astype("datetime64[M]" if is_month else "datetime64[D]")


def _read_uniform(column: Column, skip_others: bool) -> np.ndarray | None:
    """The fast route, for a column of nothing but numbers or nothing but ISO dates."""
    if column.holds_numbers or all(map(_NUMBER.fullmatch, column.glance)):
        kinds = [pa.float64()]
    elif all(map(_ISO.match, column.glance)):
        kinds = [pa.timestamp("us"), pa.timestamp("us", "UTC")]
    else:
        return None
    cells = column.cells if column.holds_numbers else without_missing(column.text())
    for kind in kinds:
        with suppress(pa.ArrowInvalid):
            cells[:GLANCE_SIZE].cast(kind, safe=False)  # a failing cast is slow on a long column
            values = cells.cast(kind, safe=False).to_numpy()
            if kind != pa.float64():
                return values.astype("datetime64[s]")
            dates = _from_numbers(values)
            if not skip_others and (is_other := np.isnat(dates) & ~np.isnan(values)).any():
                raise BadCell(int(is_other.argmax()), _NOT_A_DATE)
            return dates
    return None


def _both_ways(texts: Sequence[str] | np.ndarray) -> np.ndarray:
    """For each text, the moment if the day comes first and if the month does."""
    seconds = np.fromiter(chain.from_iterable(map(_seconds_both_ways, texts)), np.int64).reshape(-1, 2)
    readings = seconds.view("datetime64[s]")
    unread = np.flatnonzero(seconds[:, 0] == _NO_TIME).tolist()
    if numbers := [index for index in unread if _NUMBER.fullmatch(texts[index])]:
        readings[numbers] = _from_numbers(np.array([texts[index] for index in numbers], float))[:, None]
    return readings


@lru_cache(maxsize=DATES_REMEMBERED)
def _seconds_both_ways(text: str) -> tuple[int, ...]:
    """Since 1970. The columns of a table share most of their dates."""
    return tuple(round((moment - _EPOCH).total_seconds()) if moment else _NO_TIME for moment in _readings(text))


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
        return None, None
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
    if len(names) != 1 or names[0] not in MONTHS or not numbers:
        return None
    if len(numbers[0]) == 4:
        numbers = [*(numbers[1:] or ["1"]), numbers[0]]
    return _moment(numbers[1], str(MONTHS[names[0]]), numbers[0], clock) if len(numbers) == 2 else None


def _from_numbers(numbers: np.ndarray) -> np.ndarray:
    """Told apart by their digits: a spreadsheet's day number, 20240131, and Unix seconds or milliseconds."""

    def has(digits: int) -> np.ndarray:
        return (numbers >= 10 ** (digits - 1)) & (numbers < 10**digits)

    dates = np.full(len(numbers), "NaT", "datetime64[s]")
    dates[has(5)] = np.round((numbers[has(5)] - _SPREADSHEET_DAYS_TO_1970) * 86_400).astype(np.int64)
    codes, days = pd.factorize(numbers[has(8)].astype(np.int64))
    dates[has(8)] = np.array([_moment(day[:4], day[4:6], day[6:], None) for day in days.astype(str)], dates.dtype)[
        codes
    ]
    dates[has(10)] = numbers[has(10)].astype(np.int64)
    dates[has(13)] = numbers[has(13)].astype(np.int64) // 1000
    return dates


def _moment(year: str, month: str, day: str, clock: re.Match[str] | None) -> datetime | None:
    posix_century = 2000 if int(year) < 69 else 1900
    century = posix_century if len(year) <= 2 else 0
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
    except ValueError, OverflowError:
        return None
