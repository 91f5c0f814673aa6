from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats
from support import advice, analysed, first, prepared, two_groups

from bayesbrief import InputError
from bayesbrief.checks import nesting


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


def daily(rng, users, accumulate=False):
    users = np.tile(users, (2, 1))
    events = rng.binomial(users, 0.1)
    if accumulate:
        users, events = users.cumsum(axis=1), events.cumsum(axis=1)
    return two_groups(*events, n=users.ravel(), day=np.tile(pd.date_range("2026-03-01", periods=users.shape[1]), 2))


def is_refused(frame, **keys):
    try:
        prepared(frame, **keys)
    except InputError as error:
        assert "running totals" in str(error)
        return True
    return False


@pytest.mark.parametrize(
    ("users", "accumulate", "least", "most"),
    [
        ([8000, 400, 400, 400], True, 19, 20),
        ([8000, 400], True, 15, 20),
        ([8000, 8400, 8800, 9200], False, 0, 3),
        ([500, 1000, 1500], False, 0, 8),
        (range(500, 5000, 500), False, 0, 2),
    ],
)
def test_growing_counts_are_told_apart_by_how_alike_their_rates_are(rng, users, accumulate, least, most):
    assert least <= sum(is_refused(daily(rng, users, accumulate), trials="n") for _ in range(20)) <= most


def test_the_bayes_factor_matches_multivariate_normal_densities():
    sizes, sums = np.array([900.0, 1500, 2600]), np.array([95.0, 149, 270])

    def evidence(covariance):
        """Contrasts remove the rate, as its flat prior does."""
        contrasts = linalg.null_space(sizes[None]).T
        scaled = [contrasts @ covariance(each) @ contrasts.T for each in nesting.DISPERSIONS]
        return np.exp(nesting.LEVEL_PRIOR) @ [stats.multivariate_normal.pdf(contrasts @ sums, cov=c) for c in scaled]

    def variances(cases, dispersion):
        return np.diag(0.09 * dispersion * cases + nesting.WHOLE_NUMBER_VARIANCE)

    adding, changing = np.tri(3), np.array([900, 600, 1100]) + nesting.STILL_CHANGING * np.array([0, 900, 1500])
    expected = evidence(lambda each: adding @ variances(changing, each) @ adding.T) / evidence(
        partial(variances, sizes)
    )
    series = nesting.Series(sizes[:, None], sums[:, None], np.array([0.09]))
    assert nesting.log_bf_nested(series, are_groups=False) == pytest.approx(np.log(expected))


@pytest.mark.parametrize("keys", [{}, {"order_by": "day"}])
@pytest.mark.parametrize("step", [1, -1])
def test_labelled_totals_are_noticed_either_way_up_and_beside_constants(totals, keys, step):
    frame = totals.assign(day=[f"Day {day}" for day in range(20)] * 2, version=3, exported="2026-04-01")[::step]
    with pytest.raises(InputError, match="`order_by: day`"):
        prepared(frame, trials="n", **keys)
    with pytest.raises(InputError, match="add a column"):
        prepared(frame.drop(columns="day"), trials="n")


def test_totals_are_noticed_when_their_date_is_a_covariate(totals):
    assert is_refused(totals, trials="n", covariates="day")


def test_rows_that_by_names_are_not_a_series(rng):
    frame = daily(rng, [900] * 8, accumulate=True).assign(day=[*"abcdefgh"] * 2)
    assert is_refused(frame, trials="n") and not is_refused(frame, trials="n", by="day")


@pytest.mark.parametrize("keys", [{"read": {"allow_overlap": True}}, {"independent_rows": True}])
def test_counts_that_are_vouched_for_are_added_up(totals, keys):
    assert prepared(totals, trials="n", **keys)[0].rows.observations == totals.n.sum()


def test_separate_counts_are_refused_as_cumulative_and_the_advice_adds_them_up(rng):
    frame, keys = daily(rng, rng.poisson(700, 9)), {"trials": "n", "order_by": "day"}
    with pytest.raises(InputError, match="fall in") as caught:
        prepared(frame, **keys, cumulative=True)
    assert prepared(frame, **keys, **advice(str(caught.value))[0])[0].rows.observations == frame.n.sum()


def test_running_totals_may_be_corrected(rng):
    frame = daily(rng, [700] * 9, accumulate=True)
    frame.loc[[4, 8, 13, 17], ["y", "n"]] = frame.loc[[3, 7, 12, 16], ["y", "n"]].to_numpy() - [2, 15]
    ready, _ = prepared(frame, trials="n", order_by="day", cumulative=True)
    assert ready.rows.observations == frame.n[[8, 17]].sum()
