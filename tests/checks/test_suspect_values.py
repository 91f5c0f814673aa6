import numpy as np
import pandas as pd
import pytest
from support import advice, alarms, analysed, few_draws, prepared, two_groups, withholds

from bayesbrief.checks.missing_codes import find_codes
from bayesbrief.data.tally import Tally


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
@pytest.mark.parametrize("value", [17, 1700])
def test_far_off_values_that_steer_the_line_withhold(heights, keys, value):
    frame = spoilt(heights, "height", value).drop(columns="who")
    (leave_out,) = advice(alarms(frame, **keys)["far_off_values"].message)
    assert prepared(frame, **keys, **leave_out)[0].rows.used == 77
    assert not withholds(frame, **keys, where={"height": {"max" if value > 170 else "min": value}})


def test_far_off_values_on_the_line_and_skewed_predictors_pass(rng, heights):
    assert not withholds(spoilt(spoilt(heights, "height", 17), "y", 17), predictor="height")
    x = np.append(rng.lognormal(0, 1.5, 60), [200, 250])
    assert not withholds(pd.DataFrame({"x": x, "y": np.log(x) + rng.normal(size=62)}), predictor="x")


@pytest.mark.parametrize(("values", "code"), [("ratings", -1), ("amounts", -1), ("counts", -1), ("weights", 99)])
@few_draws()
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


def coded(rng, values, *codes):
    """Group B has each code in 15 of its 200 rows."""
    a, b = rng.choice(values, (2, 200)).astype(float)
    b[: 15 * len(codes)] = np.repeat(codes, 15)
    return two_groups(a, rng.permutation(b))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        *((range(1, 6), [code]) for code in (-7, -2, 8, 88, 98, 777)),
        (range(1, 8), [9]),
        (range(1, 6), [8, 9]),
        (range(1, 6), [-9, -8, 98]),
        ([0, 1], [9]),
        ([0, 0, 1], [-1]),
        (range(4), [-1]),
        (range(0, 90_000, 700), [-3]),
        (range(100, 141), [0]),
    ],
)
def test_heaps_beyond_a_gap_are_codes_and_the_advice_works(rng, values, codes):
    frame = coded(rng, values, *codes)
    leave_out, vouch = advice(alarms(frame)["missing_code"].message)
    assert prepared(frame, **leave_out)[0].rows.used == 400 - 15 * len(codes)
    assert prepared(frame, **vouch)[0].rows.used == 400
    assert not withholds(frame, **leave_out) and not withholds(frame, **vouch)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.lognormal(4, 0.5, 300).round(2) * (rng.random(300) < 0.7),
        lambda rng: rng.normal(50, 4, 300).round(2) * (rng.random(300) < 0.1),
        lambda rng: rng.lognormal(3.5, 0.6, 300).round().clip(max=88),
        lambda rng: np.where(rng.random(300) < 0.05, 30, rng.normal(5, 1, 300)),
        lambda rng: rng.negative_binomial(0.5, 0.2, 300),
        lambda rng: rng.poisson(3, 300) - 1,
        lambda rng: rng.integers(-1, 11, 300),
        lambda rng: rng.choice([-1, 0, 1], 300, p=[0.1, 0.6, 0.3]),
    ],
    ids=["revenue", "rare sales", "top code", "time limit", "sparse tail", "over par", "from -1", "signs"],
)
def test_real_heaps_are_not_codes(rng, draw):
    assert not any(find_codes(Tally.of(draw(rng).astype(float))) for _ in range(50))


def test_a_value_labelled_as_no_answer_is_a_code_without_any_gap(rng, tmp_path):
    frame, path = two_groups(*rng.integers(1, 5, (2, 60))).astype({"y": int}), tmp_path / "survey.dta"
    for last, expected in (("great", []), ("Don't know", ["missing_code"])):
        frame.to_stata(path, write_index=False, value_labels={"y": {1: "poor", 2: "fair", 3: "good", 4: last}})
        assert withholds(path) == expected
    leave_out, _ = advice(alarms(path)["missing_code"].message)
    assert prepared(path, **leave_out)[0].rows.used == (frame["y"] < 4).sum()


def test_advice_for_a_column_per_group_loses_no_values(rng):
    frame = pd.DataFrame(rng.normal(50, 5, (30, 2)), columns=["A", "B"])
    frame.loc[:11, "A"], frame.loc[25:, "A"] = -999, np.nan
    message = alarms(frame, group_columns=["A", "B"])["missing_code"].message
    assert "Replace it with NA" in message and advice(message) == [{"ignore": "missing_code"}]
    assert prepared(frame.replace(-999, "NA"), group_columns=["A", "B"])[0].rows.used == 13 + 30
