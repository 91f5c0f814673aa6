"""Which of several exports is the latest. Only names count, since copies and checkouts reset timestamps."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from bayesbrief.errors import InputError, private

_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_YEAR_FIRST_MOMENT = re.compile(
    rf"(?<!\d)(?P<year>{_YEAR})(?P<mark>[-_./ ]?)(?P<month>0[1-9]|1[0-2]|(?<!\d)[1-9])"
    rf"(?P=mark)(?P<day>{_DAY}|(?<!\d)[1-9])"
    r"(?:(?!.*\d ?[ap]m)[-_t ]?(?P<hour>[0-2]\d)[-_.:h]?(?P<minute>[0-5]\d)(?:[-_.:m]?(?P<second>[0-5]\d))?)?(?!\d)"
)
_RISES_WITH_TIME = re.compile(rf"{_YEAR}(0[1-9]|1[0-2])?|1[5-9]\d{{8}}(\d{{3}})?")  # 2026, 202601 or Unix time
_MAY_BE_A_DATE = re.compile(rf"{_DAY}{_DAY}(\d\d)*|\d{{2,4}}{_YEAR}")
CALENDAR_CYCLES = (12, 31, 53, 366)
_COPY_NUMBER = re.compile(r"\(\d+\)")  # browsers hand out the lowest that is free, so it need not rise


def latest_file(files: Sequence[Path]) -> Path:
    """By year-first dates, and among equal ones by a running number. Names that prove no order are refused."""
    names = {file: file.with_suffix("").as_posix().casefold() for file in files}
    moments = {file: _moments(name) for file, name in names.items()}
    if len({len(each) for each in moments.values()}) == 1:
        last = max(moments.values())
        files = [file for file in files if moments[file] == last]
    if len(files) == 1:
        return files[0]
    numbers = _running_numbers([names[file] for file in files])
    if not numbers or numbers.count(max(numbers)) > 1 or _may_wrap_round(numbers):
        first, last_named = (private(str(file), file.name) for file in (files[0], files[-1]))
        raise InputError(
            f"`files: latest` goes by name, but names such as '{first}' and '{last_named}' do not show which is "
            "later. Give each file a date with the year first, as in 2026-01-31, or names that differ only in one "
            "running number, as in export_7."
        )
    return files[numbers.index(max(numbers))]


def _may_wrap_round(numbers: list[tuple[int, ...]]) -> bool:
    """As 51, 52, 1 do: they lie much closer together across the end of a month or year than within one."""
    counts = sorted(number[0] for number in numbers)
    widest_gap = max(later - earlier for earlier, later in pairwise(counts))
    return any(3 * (cycle - counts[-1] + counts[0]) < widest_gap for cycle in CALENDAR_CYCLES if cycle >= counts[-1])


def _moments(name: str) -> list[list[int]]:
    """Latest first, so that a period counts by its end."""
    parts = "year", "month", "day", "hour", "minute", "second"
    return sorted([int(found[part] or 0) for part in parts] for found in _YEAR_FIRST_MOMENT.finditer(name))[::-1]


def _running_numbers(names: list[str]) -> list[tuple[int, ...]]:
    """Each name's counter, after its year if that varies too. Empty if the names differ in any other way."""
    if len({(re.sub(r"\d+", "0", name), *_COPY_NUMBER.findall(name)) for name in names}) > 1:
        return []
    varying = [each for each in zip(*(re.findall(r"\d+", name) for name in names), strict=True) if len({*each}) > 1]
    counters = varying[1:] if varying and all(map(_RISES_WITH_TIME.fullmatch, varying[0])) else varying
    if len(counters) > 1 or any(all(map(_MAY_BE_A_DATE.fullmatch, each)) for each in counters):
        return []
    return [tuple(map(int, each)) for each in zip(*varying, strict=True)]
