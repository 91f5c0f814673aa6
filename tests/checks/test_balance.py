import numpy as np
import pandas as pd
import pytest
from support import (
    advice,
    alarms,
    analysed,
    counts,
    fitted,
    html_of,
    prepared,
    two_groups,
    withholds,
)


@pytest.mark.parametrize("is_binary", [False, True])
def test_drifting_mix_withholds_and_the_advice_cures_it(rng, is_binary):
    day = np.repeat(np.arange(40), 50)
    level = rng.normal(size=2000) + 1.5 * (day >= 20)
    group = np.where(rng.random(2000) < np.where(day < 20, 0.1, 0.5), "B", "A")
    frame = pd.DataFrame(
        {
            "date": (np.datetime64("2026-01-01") + day).astype(str),
            "group": group,
            "y": level > 1 if is_binary else level,
        }
    )
    assert "`covariates: [date]`" in alarms(frame)["drifting_mix"].message and withholds(frame)
    assert fitted(frame).evidence().main.log_bf10 > 5
    assert not withholds(frame, covariates="date") and fitted(frame, covariates="date").evidence().main.log_bf10 < 0


def test_a_split_far_from_the_plan_raises_an_alarm(rng):
    frame = two_groups(rng.normal(size=560), rng.normal(size=440))
    assert "56.0% / 44.0%" in alarms(frame, allocation={"A": 1, "B": 1})["allocation"].message
    assert not alarms(frame, allocation={"A": 55, "B": 45})


@pytest.mark.parametrize("keys", [{}, {"predictor": "x"}])
def test_a_reversal_across_segments_withholds_and_the_advice_cures_it(rng, keys):
    """The segments are numbered in an order that no straight line follows."""
    is_b = np.arange(600) >= 300
    is_rich = rng.random(600) < np.where(is_b, 0.8, 0.2)
    shelf, x = np.where(is_rich, 2, rng.choice([1, 3], 600)), is_b + rng.normal(0, 0.1, 600)
    frame = two_groups(*(20 * is_rich - 3 * x + rng.normal(0, 5, 600)).reshape(2, -1), shelf=shelf, x=x)
    fix, _ = advice(alarms(frame, by="shelf", **keys)["drifting_mix"].message)
    assert withholds(frame, by="shelf", **keys) and not withholds(frame, by="shelf", **keys, **fix)
    assert prepared(frame, by="shelf", **keys, **fix)[0].setup.sample.covariates.shape[1] == 3
    assert not alarms(frame.assign(shelf=rng.permutation(shelf)), by="shelf", **keys)


def test_a_date_that_the_treatment_moves_is_not_drift(rng):
    days = rng.exponential([[90], [60]], (2, 1000)).round()
    dates = pd.Timestamp("2025-01-01") + pd.to_timedelta(days.ravel(), unit="D")
    assert "drifting_mix" not in alarms(two_groups(*days, end_date=dates))
    assert "drifting_mix" not in alarms(two_groups(*days, date=dates))
    start = dates.min() - pd.to_timedelta(rng.integers(60, size=2000), unit="D")
    assert "drifting_mix" not in alarms(two_groups(*days, a=start, b=start + pd.to_timedelta(days.ravel(), unit="D")))


def test_a_split_off_plan_withholds_until_it_is_overruled():
    keys = {"trials": "n", "allocation": {"A": 1, "B": 1}}
    assert analysed(counts((500, 5000), (600, 4500)), **keys).verdict == "withheld"
    overruled = analysed(counts((500, 5000), (600, 4500)), **keys, ignore="allocation")
    assert overruled.verdict == "different" and [each["code"] for each in overruled.results["ignored"]] == [
        "allocation"
    ]
    assert "overruled" in html_of(overruled) and not overruled.results["alarms"]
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
