"""Dates mean the same however they are spelt: for the data's age, in `where` and in `order_by`."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from support import prepared, two_groups

from bayesbrief.decision.findings import old_data
from bayesbrief.errors import InputError
from bayesbrief.report.words.findings import message
from bayesbrief.stages.load import describe_data

DAYS = pd.Series(pd.date_range("2024-03-11", periods=6).repeat(4))
UNIX = (DAYS - pd.Timestamp(0)).dt.total_seconds().astype(int) + 3600
FUTURE = str(date.today().year + 2) + "-01-05"
SPELLINGS = {
    "typed": DAYS,
    "with a time": DAYS.dt.strftime("%Y-%m-%d 12:00"),
    "month first": DAYS.dt.strftime("%m/%d/%Y"),
    "compact text": DAYS.dt.strftime("%Y%m%d"),
    "compact number": DAYS.dt.strftime("%Y%m%d").astype(int),
    "day number": (DAYS - pd.Timestamp("1899-12-30")).dt.days,
    "Unix seconds": UNIX,
    "Unix milliseconds": UNIX * 1000.0,
}


def ready(columns, **keys):
    return prepared(two_groups(np.sqrt(np.arange(12)), np.sqrt(np.arange(12, 24)), **columns), **keys)[0]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_last_date_in_any_spelling(spelling):
    assert ready({"created_at": SPELLINGS[spelling]}).recency.last_date == "2024-03-16"
    assert ready({"seen": SPELLINGS[spelling]}, order_by="seen").recency.last_date == "2024-03-16"


@pytest.mark.parametrize(
    ("columns", "keys", "expected"),
    [
        ({"signup_date": "2020-01-05", "date": DAYS}, {}, "2024-03-16"),
        ({"signup_date": "2020-01-05", "visited": DAYS}, {}, "2024-03-16"),
        ({"exported": "2024-06-01", "date": DAYS}, {}, "2024-03-16"),
        ({"renewal_date": "2024-06-01", "visited": DAYS}, {}, "2024-03-16"),
        ({"ends": ["2024-06-01", FUTURE] * 12, "visited": DAYS}, {}, "2024-03-16"),
        ({"date": "2024-06-01", "visited": DAYS}, {"order_by": "visited"}, "2024-03-16"),
        ({"date": [*SPELLINGS["month first"][:-1], "tbd"]}, {}, "2024-03-16"),
        ({"date": [*SPELLINGS["compact text"][:-1], "tbd"]}, {}, "2024-03-16"),
        ({"date": [*DAYS[:-1].astype(str), FUTURE]}, {}, "2024-03-16"),
        ({"salary": SPELLINGS["day number"]}, {}, None),
        ({"order_no": range(45000, 45024)}, {"order_by": "order_no"}, None),
        ({"day": range(24)}, {"order_by": "day"}, None),
        ({"date": DAYS.mask(DAYS.notna())}, {}, None),
    ],
)
def test_which_dates_the_data_run_to(columns, keys, expected):
    assert ready(columns, **keys).recency.last_date == expected


def test_an_age_limit_does_not_fall_back_on_the_file_when_dates_are_ambiguous():
    frame = two_groups([1, 2, 4], [3, 5, 8], date=["01/03/2024", "02/03/2024"] * 3)

    def messages(**keys):
        data, analysis = prepared(frame, **keys)
        source = describe_data(data, [], "", "2024-04-01")
        return " ".join(map(message, old_data(source, analysis.max_age_days, date(2024, 4, 1))))

    assert "day_first" in messages(max_age_days=7)
    assert "30 days old" in messages(max_age_days=7, read={"day_first": True})
    assert not messages()


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(
    ("condition", "used"),
    [
        ({"not": "2024-03-12"}, 20),
        ({"not": ["3/13/2024", "14 March 2024", "2024-04-01"]}, 16),
        (["2024-03-11", "2024-03-16"], 8),
        ("March 2024", 24),
        ({"min": "2024-03-12", "max": "2024-03-15"}, 16),
    ],
)
def test_where_compares_dates_not_spellings(spelling, condition, used):
    assert ready({"seen": SPELLINGS[spelling]}, where={"seen": condition}).rows.used == used


@pytest.mark.parametrize(
    ("cells", "condition", "used"),
    [
        (DAYS, {"min": "20240312"}, 20),
        (SPELLINGS["day number"], {"min": 45363}, 20),
        (["tbd", *DAYS[1:].astype(str)], {"not": ["tbd", "2024-03-16"]}, 19),
        (["01/03/2024", "02/03/2024"] * 12, {"not": "01/03/2024"}, 12),
    ],
)
def test_where_takes_the_spellings_of_files_too(cells, condition, used):
    assert ready({"date": cells}, where={"date": condition}).rows.used == used


@pytest.mark.parametrize(
    ("cells", "condition", "message"),
    [
        (["01/03/2024", "02/03/2024"] * 12, {"not": "2024-03-01"}, "day_first"),
        (DAYS, {"not": "03/12/2024"}, "should be a date such as"),
        (DAYS, {"not": "2024-02-30"}, "should be a date such as"),
        (DAYS, ["2024-03-11", "2024-04-11"], "no row has that date"),
    ],
)
def test_where_refuses_dates_that_it_cannot_match(cells, condition, message):
    with pytest.raises(InputError, match=message):
        ready({"date": cells}, where={"date": condition})


@pytest.mark.parametrize(
    ("in_file", "in_time"),
    [
        ("Mar Jan Jun Feb May Apr", "Jan Feb Mar Apr May Jun"),
        ("February january Dec. Nov", "Nov Dec. january February"),
        ("Oct Jan Apr Jul", "Oct Jan Apr Jul"),
        ("Apr Jan Oct Jul", "Jan Apr Jul Oct"),
        ("Fri Thurs Tues Wednesday", "Tues Wednesday Thurs Fri"),
    ],
)
def test_names_of_months_and_weekdays_follow_the_calendar(in_file, in_time):
    names = np.resize(in_file.split(), 24)
    sample = ready({"period": names}, order_by="period").setup.sample
    assert list(pd.unique(names[sample.row[sample.order.argsort()]])) == in_time.split()


def test_part_dates_are_not_sorted_by_alphabet():
    with pytest.raises(InputError, match="not whole dates"):
        ready({"month": ["Jan-26", "Feb-26"] * 12}, order_by="month")
