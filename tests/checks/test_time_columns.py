import numpy as np
import pandas as pd
import pytest
from support import advice, alarms, fitted, withholds

ROWS = 1200


def dated(days):
    return pd.Timestamp("2025-12-10") + pd.to_timedelta(days, unit="D")


@pytest.fixture
def ramp(rng):
    """No effect, but B is given out more as the outcome rises."""
    day = rng.integers(40, size=ROWS)
    group = np.where(rng.random(ROWS) < 0.1 + day / 60, "B", "A")
    return pd.DataFrame({"group": group, "y": day / 15 + rng.normal(size=ROWS)}), day


@pytest.mark.parametrize("earlier", ["unrelated", "long before", "just before"])
def test_an_earlier_date_does_not_hide_drift(rng, ramp, earlier):
    frame, day = ramp
    waits = rng.integers(1, 400, ROWS)
    joined = {"unrelated": -waits, "long before": day - waits, "just before": day - waits % 4}[earlier]
    assert withholds(frame.assign(joined=dated(joined), seen=dated(day))) == ["drifting_mix"]


@pytest.mark.parametrize("spelling", ["digits", "seconds", "milliseconds"])
def test_dates_written_as_numbers_are_checked_and_the_advice_cures_them(ramp, spelling):
    frame, day = ramp
    seconds = dated(day).as_unit("s").astype(int)
    numbers = {"digits": dated(day).strftime("%Y%m%d").astype(int), "seconds": seconds, "milliseconds": seconds * 1000}
    frame = frame.assign(zz=numbers[spelling])
    fix, _ = advice(alarms(frame)["drifting_mix"].message)
    assert withholds(frame) and not withholds(frame, **fix)
    if spelling == "digits":
        assert fitted(frame, **fix).evidence().main.log_bf10 < 0


def test_values_in_either_order_withhold_but_a_name_only_cautions(ramp):
    frame, day = ramp
    # Labels in words have a design effect, which withholds under any name.
    for week, effect in ((day // 7, "warn"), ([f"W{each}" for each in day // 7], "withhold")):
        assert alarms(frame.assign(week=week))["drifting_mix"].effect == effect
        assert withholds(frame.assign(week=week), order_by="week") == ["drifting_mix"]
    assert withholds(frame.assign(zz=day // 7).sort_values("zz", ascending=False)) == ["drifting_mix"]
    assert not withholds(frame.assign(rating=day // 7))


def test_a_harmless_date_does_not_hide_a_harmful_one(rng, ramp):
    frame, day = ramp
    posted = np.where(frame.group == "A", 100, 200) + rng.integers(5, size=ROWS)
    assert alarms(frame.assign(posted=dated(posted)))["drifting_mix"].effect == "warn"
    drift = alarms(frame.assign(posted=dated(posted), seen=dated(day)))["drifting_mix"]
    assert (drift.effect, drift.facts["column"]) == ("withhold", "seen")


@pytest.mark.parametrize("keys", [{}, {"covariates": "start"}])
def test_a_wait_that_the_treatment_shortens_is_a_result(rng, keys):
    is_b, start = rng.random(ROWS) < 0.5, rng.integers(60, size=ROWS)
    stay = rng.gamma(4, np.where(is_b, 4, 8)).round()
    columns = {"y": stay + rng.normal(0, 15, ROWS), "start": dated(start), "left": dated(start + stay)}
    assert "drifting_mix" not in alarms(pd.DataFrame({"group": np.where(is_b, "B", "A"), **columns}), **keys)


def test_a_date_that_defines_the_event_is_a_result(rng):
    is_b = rng.random(ROWS) < 0.5
    last_seen = rng.exponential(np.where(is_b, 30, 15)).round()
    frame = pd.DataFrame({"group": np.where(is_b, "B", "A"), "y": last_seen > 20, "last_seen": dated(last_seen)})
    assert "drifting_mix" not in alarms(frame)
    assert "drifting_mix" not in alarms(frame.assign(last_seen=frame.last_seen.where(frame.y)))


def test_the_opposite_of_a_yes_or_no_is_no_period():
    y = np.repeat([1, 0, 1, 0], [80, 20, 30, 70])
    assert not alarms(pd.DataFrame({"group": np.repeat(["A", "B"], 100), "y": y, "zz": 1 - y}))
