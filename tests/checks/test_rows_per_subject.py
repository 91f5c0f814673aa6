import numpy as np
import pandas as pd
import pytest
from support import advice, alarms, withholds


def orders(rng, extra_orders=(2, 2), value=lambda is_b, count: 50):
    counts = 1 + rng.poisson(np.repeat(extra_orders, 500))
    user = np.repeat(np.arange(1000), counts)
    is_b = user >= 500
    y = value(is_b, counts[user]) + rng.normal(0, 10, len(user))
    return pd.DataFrame({"group": np.where(is_b, "B", "A"), "user": user, "y": y})


@pytest.mark.parametrize(
    ("extra_orders", "value", "first_fix"),
    [
        ((2, 3.5), lambda is_b, count: 50 - 5 * is_b, {"per_subject": "sum"}),
        ((2, 2), lambda is_b, count: 50 + is_b * 8 * (3.3 - count), {"per": "rows"}),
    ],
)
def test_ways_that_disagree_withhold_until_one_is_chosen(rng, extra_orders, value, first_fix):
    frame = orders(rng, extra_orders, value)
    alarm = alarms(frame, subject="user")["rows_per_subject"]
    fixes = advice(alarm.message)
    assert alarm.effect == "withhold" and fixes[0] == first_fix and len(fixes) == 3
    assert not any(withholds(frame, subject="user", **fix) for fix in fixes)


def test_ways_that_agree_are_quiet(rng):
    assert not withholds(orders(rng, (2, 3.5), lambda is_b, count: 50 + 5 * is_b), subject="user")


def test_chance_disagreements_are_quiet(rng):
    assert not any(withholds(orders(rng), subject="user") for _ in range(15))
