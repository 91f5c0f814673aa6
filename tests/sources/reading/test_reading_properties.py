"""Any number or date, spelt in any accepted way, reads as itself or is asked about. It never reads as another."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import table_from_frame

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
AMOUNTS = st.lists(st.integers(-(10**10), 10**10) | st.integers(-3000, 3000), min_size=1, max_size=6)
LOCALES = st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " "), (",", "\u202f")])
DRESSES = st.sampled_from([("{}", "-{}"), ("${}", "(${})"), ("{} €", "−{} €"), ("{}%", "-{}%"), (" {} ", "{}-")])
MOMENTS = st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2068, 12, 31)), min_size=1, max_size=6)


def table(cells, **options):
    return table_from_frame(pd.DataFrame({"x": cells, "other": 0}), ReadOptions(**options))


def or_question(convert):
    try:
        return convert("x", "outcome").tolist()
    except InputError as error:
        return str(error)


@seeded
@given(AMOUNTS, st.integers(0, 5), LOCALES, DRESSES)
def test_numbers_read_as_written(amounts, decimals, locale, dress):
    mark, spacer = locale
    values = [Decimal(amount).scaleb(-decimals) for amount in amounts]
    marks = {ord("."): mark, ord(","): spacer}
    cells = [dress[value < 0].format(f"{abs(value):,f}".translate(marks)) for value in values]
    expected = list(map(float, values))
    assert or_question(table(cells, decimal=mark).numbers) == expected
    # Whole numbers such as 1.234 can pass for fractions; see the test of thousands.
    if spacer != "." or decimals:
        found = or_question(table(cells).numbers)
        assert found == expected or "read: {decimal:" in found


@seeded
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=6))
def test_floats_keep_every_digit(values):
    assert or_question(table(list(map(repr, values))).numbers) == values


@seeded
@given(st.integers(100, 999), st.lists(st.integers(1000, 40_999), min_size=1, max_size=6))
def test_thousands_beside_hundreds_never_read_as_fractions(hundreds, thousands):
    cells = [f"{value:,}".replace(",", ".") for value in (hundreds, *thousands)]
    assert "read: {decimal:" in or_question(table(cells).numbers)


@seeded
@given(MOMENTS, st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%Y%m%d"]))
def test_dates_read_as_written(moments, form):
    days = [datetime(each.year, each.month, each.day) for each in moments]
    assert or_question(table([day.strftime(form) for day in days]).dates) == days


@seeded
@given(MOMENTS, st.booleans(), st.sampled_from("/.-"), st.sampled_from(["%H:%M:%S", "%I:%M:%S %p"]))
def test_day_and_month_are_never_swapped(moments, day_first, mark, clock):
    moments = [each.replace(microsecond=0) for each in moments]
    form = mark.join(["%d", "%m", "%Y"] if day_first else ["%m", "%d", "%Y"]) + f" {clock}"
    cells = [each.strftime(form) for each in moments]
    assert or_question(table(cells, day_first=day_first).dates) == moments
    found = or_question(table(cells).dates)
    is_settled = any(each.day > 12 for each in moments) or all(each.day == each.month for each in moments)
    assert found == moments if is_settled else "day_first" in found


@seeded
@given(MOMENTS, st.integers(-48, 56), st.sampled_from(["%Y-%m-%dT%H:%M:%S%:z", "%d %b %Y %H:%M:%S %z"]))
def test_zones_are_converted(moments, quarters, form):
    moments, offset = [each.replace(microsecond=0) for each in moments], timedelta(minutes=15 * quarters)
    cells = [(each + offset).replace(tzinfo=timezone(offset)).strftime(form) for each in moments]
    assert or_question(table(cells).dates) == moments


@settings(seeded, max_examples=400)
@given(st.lists(st.text("0123456789.,-+/:eE%$() TZjan٣²", max_size=14), min_size=1, max_size=3))
def test_any_text_is_read_or_refused_by_row(cells):
    for found in (or_question(table(cells).numbers), or_question(table(cells).dates)):
        assert found.startswith("Column 'x', row ") if isinstance(found, str) else np.size(found) == len(cells)
