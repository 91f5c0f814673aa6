"""Cells as labels, numbers and dates."""

from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import is_missing_spelling, normalise, table_from_frame


def table(cells, **options):
    return table_from_frame(pd.DataFrame({"x": cells, "other": 0}), ReadOptions(**options))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([" 1.5 ", "+2", "1e-3", ".5", "5."], [1.5, 2, 0.001, 0.5, 5]),
        (["1", "", " NA", "n/a", "#N/A", "-", "NULL", "NaN", None], [1] + [np.nan] * 8),
        (["1,234", "0,900", "1,5E3", "NA"], [1.234, 0.9, 1500, np.nan]),
        (["1,234", "12.5", "12,34,567"], [1234, 12.5, 1234567]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1.234.567", "2.000"], [1234567, 2000]),
        (["1 234,5", "1\u00a0234", "1\u202f000"], [1234.5, 1234, 1000]),
        (["1'234.5", "CHF 2’000"], [1234.5, 2000]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "$(6)", "7"], [1200.5, -3, -4, -5, -6, 7]),
        (["3,50 €", "−2 €", "1,5-"], [3.5, -2, -1.5]),
        (["12%", "0.5 %", "0"], [12, 0.5, 0]),
        ([1.234, "2,5", None], [1.234, 2.5, np.nan]),
        ([Decimal("1.25"), None], [1.25, np.nan]),
        (pd.array([1, None], "Int64"), [1, np.nan]),
    ],
)
def test_numbers(cells, expected):
    assert table(cells).is_numeric("x")
    np.testing.assert_array_equal(table(cells).numbers("x", "outcome"), expected)


@pytest.mark.parametrize(
    ("second", "first", "message"),
    [
        *((cell, "1", "is not a number") for cell in ["<LOD", "5 kg", "1-2", "1.2.3", "12 34", "#DIV/0!", "--5", "(5"]),
        *((cell, "1", "is not a finite number") for cell in ["inf", "-Infinity", "1e999"]),
        (np.inf, 1.0, "is not a finite number"),
        ("€5", "$5", r"is not in \$"),
        ("0.5", "12%", "is not in %"),
        ("1,5", "1.5", "does not use the decimal mark"),
        ("1,234", "987", "read: {decimal:"),
        ("1.234", "1,5", "read: {decimal:"),
    ],
)
def test_bad_numbers(second, first, message):
    with pytest.raises(InputError, match=f"Column 'x', row 2: '.*{message}"):
        table([first, second]).numbers("x", "outcome")


def test_decimal_setting():
    assert list(table(["1,234"], decimal=",").numbers("x", "outcome")) == [1.234]
    assert list(table(["1,234"], decimal=".").numbers("x", "outcome")) == [1234]
    with pytest.raises(InputError, match=r"read\.decimal"):
        table(["1.5"], decimal=",").numbers("x", "outcome")


@pytest.mark.parametrize(
    ("cells", "numeric", "dates"),
    [
        (["1", "2", "oops"], True, False),
        ([*[""] * 1001, "5", *[""] * 2000], True, False),
        (["20240131", "45000"], True, False),
        (["01/02/2024", "03.02.2024"], False, True),
        ([date(2024, 1, 31)], False, True),
        (["drug1", "drug2", "May"], False, False),
        ([True, False], False, False),
        (["", "NA"], False, False),
        ([[1], [2, 3]], False, False),
        ([b"\xff"], False, False),
        ([], True, False),
    ],
)
def test_kinds(cells, numeric, dates):
    assert (table(cells).is_numeric("x"), table(cells).is_dates("x")) == (numeric, dates)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["NA", "None", "null", "01", "1"], ["NA", "None", "null", "01", "1"]),
        (["new  Arm", " New arm", "New arm", "cafe\u0301", "café"], ["New arm"] * 3 + ["café"] * 2),
        ([1.0, 2.5], ["1", "2.5"]),
        ([True, False], ["TRUE", "FALSE"]),
        (pd.Categorical(["b", "a"]), ["b", "a"]),
        (pd.cut([1, 7], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
    ],
)
def test_labels(cells, expected):
    labels = table(cells).labels("x", "group")
    assert list(labels) == expected
    assert list(labels.categories) == sorted(set(expected), key=normalise)


def test_only_blank_labels_are_missing():
    assert list(table(["a", " ", None, "-"]).labels("x", "group").codes) == [1, -1, -1, 0]
    assert list(table([1.0, np.nan]).labels("x", "group").codes) == [0, -1]
    assert [is_missing_spelling(text) for text in (" N/A", "null", "no", "0")] == [True, True, False, False]


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31",
        "2024/1/31",
        "31/01/2024",
        "1/31/24",
        "31.01.2024",
        "31-Jan-24",
        "January 31st, 2024",
        "Wed, 31 Jan 2024",
        "20240131",
        "45322",
        "1706659200",
        "1706659200000",
        "2024-01-31T01:00:00+01:00",
        "1/31/2024 12:00 AM",
        "30 Jan 2024 7:00:00 PM -0500",
    ],
)
def test_dates(text):
    dates = table([text, "NA"]).dates("x", "time")
    assert (dates.dtype, dates.tolist()) == ("datetime64[s]", [datetime(2024, 1, 31), None])


def test_typed_times_are_converted_to_utc():
    times = pd.to_datetime(["2024-01-31 01:00:00.5", None]).tz_localize("Europe/Paris")
    assert table(times).dates("x", "time").tolist() == [datetime(2024, 1, 31), None]


def test_day_or_month_first():
    with pytest.raises(InputError, match=r"row 2: '01/02/2024'.*day_first"):
        table(["01/01/2024", "01/02/2024"]).dates("x", "time")
    for day_first, proof, expected in [(True, "13/02/2024", (2, 1)), (False, "02/13/2024", (1, 2))]:
        assert table(["01/02/2024"], day_first=day_first).dates("x", "time")[0] == datetime(2024, *expected)
        assert table(["01/02/2024", proof]).dates("x", "time")[0] == datetime(2024, *expected)


@pytest.mark.parametrize("bad", ["02/13/2024", "2024-02-30", "soon", "12"])
def test_bad_dates(bad):
    with pytest.raises(InputError, match=f"row 2: '{bad}' is not a date"):
        table(["13/02/2024", bad]).dates("x", "time")


def test_take_keeps_locations_and_ignores_other_rows():
    taken = table(["oops", "2", "3"]).take(np.array([2, 1]))
    assert (list(taken.numbers("x", "outcome")), taken.locate(0)) == ([3, 2], "row 3")
    none = taken.take(np.array([], int))
    assert len(none.numbers("x", "")) == len(none.labels("x", "")) == len(none.dates("x", "")) == 0
    assert not none.is_numeric("x")


def test_find():
    found = table_from_frame(pd.DataFrame({" Body  Mass": [1], "dose": [1], "Dose": [2]}), ReadOptions())
    assert (found.find("body mass", "outcome"), found.find("Dose", "group")) == ("Body Mass", "Dose")
    with pytest.raises(InputError, match="`group` is 'DOSE', which fits more than one column"):
        found.find("DOSE", "group")
    with pytest.raises(InputError, match=r"`outcome` is 'mass'.*'Body Mass', 'dose', 'Dose'"):
        found.find("mass", "outcome")


def test_limits():
    values, sides = table(["<0,5", "1,5", "≥ 1.000,0", "<=2", "<NA>", 7.0]).numbers_or_limits("x", "outcome")
    np.testing.assert_array_equal(values, [0.5, 1.5, 1000, 2, np.nan, 7])
    assert list(sides) == [-1, 0, 1, -1, 0, 0]
