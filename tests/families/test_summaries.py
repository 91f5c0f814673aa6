import numpy as np
import pandas as pd
import pytest
from support import advice, analysed, classical, difference, fitted, prepared, refusal

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.continuous import plain_average
from bayesbrief.inference.engine import Engine

KEYS = {"sd": "sd", "row_count": "n"}


def rows(rng, size=120, groups="AB"):
    frame = pd.DataFrame({"group": rng.choice(list(groups), size), "day": rng.integers(1, 6, size)})
    return frame.assign(y=rng.gamma(4, 2, size) + 1.5 * (frame.group == "B") + frame.day)


def summarised(frame, *by):
    return frame.groupby(list(by), as_index=False).agg(y=("y", "mean"), sd=("y", "std"), n=("y", "size"))


def two_means(means, sds=(4, 4), sizes=(500, 500)):
    return pd.DataFrame({"group": ["A", "B"], "y": means, "sd": sds, "n": sizes})


@pytest.mark.parametrize(
    ("by", "groups", "keys"),
    [
        (["group"], "AB", {}),
        (["group", "day"], "ABC", {}),
        (["group", "day"], "AB", {"categories": "day"}),
        (["day"], "AB", {"predictor": "day"}),
        (["group"], "A", {"target": 10}),
    ],
)
def test_it_equals_the_normal_models_of_the_rows(by, groups, keys, rng):
    frame = rows(rng, groups=groups)
    raw = Comparison.fit(plain_average(prepared(frame, **keys)[0].setup), Engine())
    summary = fitted(summarised(frame, *by), **keys, **KEYS)
    assert summary.is_about_average and summary.log_bf10 == pytest.approx(raw.log_bf10, abs=0.005)
    low, high = difference(raw).hdi(0.95)
    assert difference(summary).hdi(0.95) == pytest.approx((low, high), abs=0.003 * (high - low))
    assert classical(summary)["p_value"] == pytest.approx(classical(raw)["p_value"], rel=1e-6)


@pytest.mark.parametrize("size", [2, 3, 4, 7, 30, 10**9])
def test_stand_ins_have_the_stated_moments_and_nothing_else_is_told(size):
    ready, _ = prepared(two_means([8.5, -3], [40, 0.1], [size, 50]), **KEYS)
    group = ready.setup.family.summaries(ready.setup)[0]
    assert (group.n, group.mean, group.sd) == pytest.approx((size, 8.5, 40), rel=1e-12)
    assert (group.median, group.min, group.max, group.share_non_zero) == (None,) * 4 and not ready.findings


def test_the_results_hold_nothing_that_only_rows_could_tell():
    results = analysed(two_means([8.5, 9.5]), **KEYS).results
    assert results["plots"]["dots"] == {"groups": [], "pairs": None} and not results["checks"]["predictive"]
    assert not results["sensitivity"]["variants"] and results["comparisons"][0]["estimand"] == "average"
    assert [(group["mean"], group["median"]) for group in results["groups"]] == [
        (pytest.approx(8.5), None),
        (pytest.approx(9.5), None),
    ]


def test_a_row_of_one_needs_no_sd(rng):
    frame = rows(rng, 14)
    summary = summarised(frame, "group", "day")
    assert summary.sd.isna().any() and prepared(summary, **KEYS)[0].rows.observations == 14


def test_a_mean_that_looks_like_a_code_for_missing_is_a_mean():
    frame = pd.DataFrame({"group": [*"AAABBB"], "y": [99, 101.1, 101.2, 101.1, 101.3, 101.2], "sd": 30, "n": 400})
    assert not prepared(frame, **KEYS)[0].findings


def test_running_means_count_once(rng):
    frame = rows(rng, 600)
    running = pd.concat([summarised(frame[frame.day <= day], "group").assign(day=day) for day in range(1, 6)])
    cumulative, order_by, *_ = advice(refusal(running, **KEYS))
    ready, _ = prepared(running, **KEYS, **cumulative, **order_by)
    for sample, day in ((ready.setup.sample, 5), (ready.totals_until(2), 2)):
        expected = summarised(frame[frame.day <= day], "group")[["y", "sd", "n"]].to_numpy()
        assert np.array([(each.mean, each.sd, each.n) for each in sample.tallies]) == pytest.approx(expected)
    earlier, _ = prepared(running[running.day < 5], **KEYS, **cumulative, **order_by)
    overlap = ready.fingerprint.overlap(earlier.fingerprint)
    assert (overlap.added, overlap.removed) == ((frame.day == 5).sum(), 0)


@pytest.mark.parametrize("stated", [{}, {"row_count": "n"}])
def test_means_without_sd_are_refused_with_advice_that_works(stated):
    frame = two_means([8.5, 8.51])
    keys = stated | {key: value for setting in advice(refusal(frame, **stated)) for key, value in setting.items()}
    assert keys == KEYS and prepared(frame, **keys)[0].rows.observations == 1000


@pytest.mark.parametrize(
    ("sds", "keys", "words"),
    [
        ((4, -4), {}, "negative in row"),
        ((0, 0), {}, "never varies"),
        ((4, 4), {"focus": "typical"}, "typical case"),
        ((4, 4), {"rounding": 1}, "`rounding` needs the rows"),
    ],
)
def test_refusals(sds, keys, words):
    with pytest.raises(ValueError, match=words):
        fitted(two_means([1, 2], sds), **KEYS, **keys)
