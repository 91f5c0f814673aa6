"""Rows that read without error, but do not mean what they seem to."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import advice, alarms, analysed, counts, first, prepared, two_groups, withholds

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
        assert prepared(frame, trials="n")[0].rows["observations"] == users.sum()


def test_totals_by_segment_add_up_but_a_repeated_total_does_not(totals):
    keys = {"trials": "n", "cumulative": True, "order_by": "day"}
    both = pd.concat([totals.assign(country="FR"), totals.assign(country="DE")])
    assert prepared(both, **keys)[0].rows["observations"] == 2 * totals.groupby("group").n.max().sum()
    with pytest.raises(InputError, match="second running total"):
        prepared(both.drop(columns="country"), **keys)


@pytest.mark.parametrize("means", [[8.5, 8.51], [3.21, 3.9, 3.4, 3.47, 3.02, 4.4]])
def test_means_are_not_read_as_repeated_observations(means):
    with pytest.raises(InputError, match="looks like the mean"):
        prepared(two_groups(*np.reshape(means, (2, -1)), n=500), row_count="n")


def test_a_rare_group_spelt_as_missing_is_asked_about_until_it_is_named(rng):
    frame = pd.DataFrame({"group": ["A", "B"] * 40 + ["NA"] * 3, "y": rng.integers(2, size=83)})
    leave_out, name = advice(alarms(frame)["stray_group"].message)
    assert analysed(frame).verdict == "withheld"
    assert len(analysed(frame, **leave_out).results["groups"]) == 2 and analysed(frame, **name).verdict != "withheld"
    assert not withholds(frame, baseline="NA") and not withholds(frame[70:])


def test_rows_with_no_subject_are_not_one_subject(rng):
    frame = two_groups(*rng.normal(size=(2, 10)), who=[*(f"p{i}" for i in range(17)), "NA", "NA", "n/a"])
    assert prepared(frame, subject="who")[0].rows["dropped"] == [{"reason": "no value for who", "n": 3}]


def test_none_is_an_answer_unless_the_others_are_yes_and_no():
    with pytest.raises(InputError, match="None"):
        prepared(two_groups(*[["None", "Some", "Marked", "None"]] * 2))
    assert prepared(two_groups(*[["None", "yes", "no", "no"]] * 2))[0].rows["used"] == 6


@pytest.mark.parametrize(("values", "code"), [("ratings", -1), ("amounts", -1), ("counts", -1), ("weights", 99)])
def test_codes_close_to_the_real_values_are_asked_about(rng, values, code):
    y = {
        "ratings": rng.integers(1, 6, 300),
        "amounts": rng.gamma(2, 3, 300).round(2),
        "counts": rng.negative_binomial(2, 0.3, 300),
        "weights": rng.normal(80, 15, 300).round(1),
    }[values]
    assert not withholds(two_groups(*y.reshape(2, -1)))
    frame = two_groups(*np.where(np.arange(300) % 12, y, code).reshape(2, -1))
    leave_out, vouch = advice(alarms(frame)["missing_code"].message)
    assert not withholds(frame, **leave_out) and analysed(frame, **vouch).verdict != "withheld"


def test_minus_one_on_a_scale_through_zero_is_real(rng):
    for values in ([-1, 0, 1], [-1, 1], range(-1, 5), range(-3, 30)):
        assert not withholds(two_groups(*rng.choice(values, (2, 200))))


def test_rounding_noise_is_not_variation(rng):
    before = rng.uniform(5, 500, 12).round(1)
    for frame in (
        pd.DataFrame({"y": (before - 0.3).round(1), "first": before}),
        pd.DataFrame({"y": before + 0.1, "first": before}),
    ):
        with pytest.raises(InputError, match="never varies"):
            analysed(frame, before="first")
    close = 1e9 + rng.normal(0, 0.01, 5000)
    assert np.abs(prepared(pd.DataFrame({"y": close}), target=1e9)[0].sample.y - close).max() < 1e-4


def test_a_value_that_is_left_out_is_counted_as_dropped():
    ordinary = stats.lognorm.ppf((np.arange(200) + 0.5) / 200, 1)
    result = analysed(two_groups(ordinary, np.append(ordinary, 1e5)))
    assert result.results["rows"] == {
        "read": 401,
        "used": 400,
        "observations": 400,
        "dropped": [{"reason": "an absurd value", "n": 1}],
    }
    assert "none dropped" not in result.brief.document.html


def test_a_split_off_plan_withholds_until_it_is_overruled():
    keys = {"trials": "n", "allocation": {"A": 1, "B": 1}}
    assert analysed(counts((500, 5000), (600, 4500)), **keys).verdict == "withheld"
    overruled = analysed(counts((500, 5000), (600, 4500)), **keys, ignore="allocation")
    assert overruled.verdict == "different" and [each["code"] for each in overruled.results["ignored"]] == [
        "allocation"
    ]
    assert "overruled" in overruled.brief.document.html and not overruled.results["alarms"]
    assert analysed(counts((500, 5000), (600, 4500)), **keys, ignore="old_data").verdict == "withheld"


def test_a_planned_group_with_no_rows_is_a_split_off_plan():
    frame, plan = counts((100, 1000), (130, 1000), (0, 0)), {"A": 1, "B": 1, "C": 1}
    assert list(alarms(frame, trials="n", allocation=plan)) == ["allocation"]
    assert not alarms(frame, trials="n", allocation=plan, where={"group": ["A", "B"]})


@pytest.mark.parametrize("column", ["week", "zz"])
def test_periods_are_known_by_their_values(rng, column):
    period = np.repeat([1, 2, 3, 4], 200)
    group = np.where(rng.random(800) < 0.2 * period, "B", "A")
    frame = pd.DataFrame({"group": group, column: period, "y": period + rng.normal(size=800)})
    assert withholds(frame) == ["drifting_mix"]


def test_visits_are_known_by_their_values(rng):
    moment = np.tile([1, 2], 80)
    frame = two_groups(*rng.normal(size=(2, 80)), who=np.arange(160) // 2, zz=moment)
    assert not withholds(frame, subject="who")
    assert withholds(frame.assign(y=frame.y + 3 * (moment == 2) * (frame.group == "B")), subject="who") == [
        "pooled_visits"
    ]


def test_clusters_show_in_a_table_of_frequencies_and_with_two_to_a_group(rng):
    unit = np.arange(400) // 100
    frame = two_groups(*(2 * (unit % 2) + rng.normal(size=400)).round().reshape(2, -1), zz=[f"u{i}" for i in unit])
    assert withholds(frame) == ["repeated_identifier"]
    assert withholds(frame.value_counts().reset_index(), row_count="count") == ["repeated_identifier"]
