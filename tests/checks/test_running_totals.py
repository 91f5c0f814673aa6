import numpy as np
import pandas as pd
import pytest
from support import advice, analysed, first, prepared, two_groups

from bayesbrief import InputError


@pytest.fixture
def totals(rng):
    users = rng.integers(500, 1500, (2, 20))
    columns = {"n": users.cumsum(axis=1).ravel(), "day": np.tile(pd.date_range("2026-03-01", periods=20), 2)}
    return two_groups(*rng.binomial(users, 0.1).cumsum(axis=1), **columns)


@pytest.mark.parametrize("layout", ["dated", "shuffled", "numbered"])
def test_running_totals_are_noticed_and_the_advice_keeps_the_last(totals, layout):
    frame = {
        "dated": totals,
        "shuffled": totals.sample(frac=1, random_state=1),
        "numbered": totals.assign(day=[*range(20)] * 2),
    }
    with pytest.raises(InputError, match="running totals") as caught:
        prepared(frame[layout], trials="n")
    cumulative, order_by, _ = advice(str(caught.value))
    results = analysed(frame[layout], trials="n", **cumulative, **order_by).results
    last = first(totals.groupby("group").tail(1), trials="n")
    assert results["comparisons"][0]["hdi"] == last["hdi"] and not results["alarms"]
    assert {look["n"] for look in results["looks"]} <= {*totals.groupby("day").n.sum()} and len(results["looks"]) == 8


def test_running_totals_with_no_dates_are_noticed_too(totals):
    with pytest.raises(InputError, match="add a column"):
        prepared(totals.drop(columns="day"), trials="n")


def test_daily_counts_are_not_running_totals(rng):
    for growth in (0, 20):
        users = rng.poisson(1000 + growth * np.arange(14), (2, 14))
        frame = two_groups(*rng.binomial(users, 0.1), n=users.ravel(), day=[*range(14)] * 2)
        assert prepared(frame, trials="n")[0].rows.observations == users.sum()


def test_totals_by_segment_add_up_but_a_repeated_total_does_not(totals):
    keys = {"trials": "n", "cumulative": True, "order_by": "day"}
    both = pd.concat([totals.assign(country="FR"), totals.assign(country="DE")])
    assert prepared(both, **keys)[0].rows.observations == 2 * totals.groupby("group").n.max().sum()
    with pytest.raises(InputError, match="second running total"):
        prepared(both.drop(columns="country"), **keys)
