import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import SMART_DRUG, analysed, difference, fitted, log_mls, two_groups

from bayesbrief.results.base import to_json
from bayesbrief.results.verdict import CLAIMS


@pytest.fixture(scope="module")
def smart_drug():
    return fitted(**SMART_DRUG, rounding="none")


def test_twelve_groups(rng):
    frame = pd.DataFrame({"group": np.repeat([f"g{i}" for i in range(12)], 15), "y": rng.normal(size=180)})
    frame.loc[frame.group == "g10", "y"] += 2.5
    results = analysed(frame, better="higher").results
    assert [each["group"] for each in results["comparisons"] if each["verdict"] in CLAIMS] == ["g10"]
    assert results["inclusion"]["difference"] > np.log(100) and "“g10”" in results["headline"]
    assert results["levels"][10]["p_highest"] > 0.99
    assert sum(each["p_highest"] for each in results["levels"]) == pytest.approx(1)
    assert results["classical"]["p_value"] == pytest.approx(
        stats.f_oneway(*(g.y for _, g in frame.groupby("group"))).pvalue
    )
    assert {model["engine"] for model in results["models"]} == {"importance"}


def test_swapping_the_baseline_only_flips_signs(smart_drug):
    swapped = fitted(**SMART_DRUG | {"baseline": "treat"}, rounding="none")
    assert log_mls(swapped) == pytest.approx(log_mls(smart_drug), abs=0.01)
    low, high = difference(smart_drug).hdi(0.95)
    assert difference(swapped).hdi(0.95) == pytest.approx((-high, -low), abs=0.03 * difference(swapped).normal_sd)


def test_same_seed_gives_the_same_json(rng):
    frame = two_groups(rng.normal(size=15), rng.normal(size=15))
    one, again, other = (to_json(analysed(frame, seed=seed).results) for seed in (1, 1, 2))
    assert one == again != other


def test_wide_and_weighted_tables_equal_the_long_one(rng):
    first, second = rng.integers(1, 8, 40), rng.integers(2, 9, 31)
    long = two_groups(first, second)
    wide = pd.DataFrame({"A": pd.Series(first), "B": pd.Series(second)})
    expected = log_mls(fitted(long))
    assert log_mls(fitted(wide, group_columns=["A", "B"])) == pytest.approx(expected)
    assert log_mls(fitted(long.value_counts().reset_index(), row_count="count")) == pytest.approx(expected)
