import numpy as np
import pandas as pd
import pytest
from support import advice, alarms, analysed, prepared, two_groups, withholds


@pytest.fixture
def heights(rng):
    height = rng.normal(170, 10, 80).round()
    return two_groups(*(height + rng.normal(0, 5, 80)).reshape(2, -1), height=height, who=np.arange(80) // 4)


def spoilt(frame, column, value, rows=(3, 9, 20)):
    return frame.assign(**{column: frame[column].mask(frame.index.isin(rows), value)})


ROLES = [{"predictor": "height"}, {"covariates": "height"}, {"before": "height", "group": "group"}]


@pytest.mark.parametrize(
    ("column", "keys"),
    [
        *(("height", keys) for keys in ROLES),
        ("height", {"before": "height"}),
        ("y", {"before": "height"}),
        ("y", {"subject": "who"}),
        ("height", {"group_columns": ["y", "height"]}),
    ],
)
def test_codes_are_found_in_every_column_and_the_advice_works(heights, column, keys):
    frame, keys = spoilt(heights, column, 999), keys | {"independent_rows": True}
    leave_out, vouch = advice(alarms(frame, **keys)["missing_code"].message)
    assert leave_out == {"where": {column: {"not": 999}}}
    assert not withholds(frame, **keys, **leave_out) and not withholds(frame, **keys, **vouch)


@pytest.mark.parametrize(("code", "mean", "sd"), [(-999, 500, 100), (999, 500, 80), (-999, 50_000, 9000), (99, 3, 1)])
def test_codes_are_found_beside_widely_spread_values(rng, code, mean, sd):
    frame = two_groups(*rng.normal(mean, sd, (2, 50)).round())
    assert withholds(spoilt(frame, "y", code)) == ["missing_code"]


def test_real_nines_are_not_codes(rng):
    for values in ([0, 9, 19, 99], [199, 299, 499, 999], range(100), range(-9, 10)):
        assert not withholds(two_groups(*rng.choice(values, (2, 300))))


def test_a_lone_code_is_left_out_rather_than_withheld(heights):
    frame = spoilt(heights.assign(who=np.arange(80) % 40), "y", -999, rows=[3])
    assert list(alarms(frame, subject="who")) == ["absurd_value"]


@pytest.mark.parametrize("keys", ROLES)
@pytest.mark.parametrize("value", [0, 1700])
def test_far_off_values_that_steer_the_line_withhold(heights, keys, value):
    frame = spoilt(heights, "height", value).drop(columns="who")
    (leave_out,) = advice(alarms(frame, **keys)["far_off_values"].message)
    assert prepared(frame, **keys, **leave_out)[0].rows.used == 77
    assert not withholds(frame, **keys, where={"height": {"max" if value else "min": value}})


def test_far_off_values_on_the_line_and_skewed_predictors_pass(rng, heights):
    assert not withholds(spoilt(spoilt(heights, "height", 0), "y", 0), predictor="height")
    x = np.append(rng.lognormal(0, 1.5, 60), [200, 250])
    assert not withholds(pd.DataFrame({"x": x, "y": np.log(x) + rng.normal(size=62)}), predictor="x")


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


def test_codes_for_missing_withhold_the_verdict(rng):
    frame = two_groups(np.append(rng.normal(50, 5, 30), [-999, -999]), rng.normal(50, 5, 30))
    assert "-999" in analysed(frame).headline
    assert prepared(frame, where={"y": {"not": -999}})[0].rows.used == 60
