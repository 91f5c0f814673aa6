import numpy as np
import pandas as pd
import pytest
from support import alarms, two_groups, withholds


@pytest.mark.parametrize("values", ["continuous", "ratings", "binary"])
@pytest.mark.parametrize("how", ["whole", "last part", "sorted"])
def test_data_appended_twice_withhold(rng, values, how):
    y = {
        "continuous": rng.normal(size=300).round(2),
        "ratings": rng.integers(1, 6, 300),
        "binary": rng.integers(2, size=300),
    }
    frame = pd.DataFrame({"group": rng.choice(["A", "B"], 300), "y": y[values]})
    doubled = pd.concat([frame, frame[200:] if how == "last part" else frame])
    if how == "sorted":
        doubled = doubled.sort_values(["group", "y"])
    is_knowable = how != "sorted" or values == "continuous"
    assert withholds(doubled) == ["duplicated_rows"] * is_knowable


def test_mostly_zero_amounts_are_not_taken_for_copies(rng):
    for _ in range(5):
        amounts = (rng.random((2, 5000)) < 0.1) * rng.lognormal(3, 0.6, (2, 5000)).round(2)
        assert "duplicated_rows" not in alarms(two_groups(*amounts))


def test_doses_given_in_rotation_are_not_copies_but_a_pasted_block_of_them_is(rng):
    frame = pd.DataFrame({"x": np.resize(np.arange(9), 1800), "y": 1 * (rng.random(1800) < 0.4)})
    assert "duplicated_rows" not in alarms(frame, predictor="x")
    assert "duplicated_rows" in alarms(pd.concat([frame, frame[:300]]), predictor="x")


def test_copies_of_summaries_are_counted_as_rows(rng):
    frame = two_groups(*rng.normal(50, 1, (2, 20)), sd=rng.uniform(9, 11, 40), n=100)
    keys = {"sd": "sd", "row_count": "n"}
    assert alarms(pd.concat([frame, frame]), **keys)["duplicated_rows"].facts["copies"] == 40
    assert "duplicated_rows" not in alarms(frame.iloc[[*range(40), 3]], **keys)
