import independent
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support import SMART_DRUG, analysed, difference, fitted, log_mls, two_groups

from bayesbrief.evidence.savage_dickey import nested_pairs
from bayesbrief.families.continuous.classical import classical_results
from bayesbrief.models.ensemble import has_difference
from bayesbrief.records import to_json

DESIGN_TABLE = [0, -0.443, 12.02, 11.65, 38.60, 40.08, 41.03, 42.03]


@pytest.fixture(scope="module")
def smart_drug():
    return fitted(**SMART_DRUG, rounding="none")


def test_log_evidence_matches_quadrature(smart_drug):
    assert log_mls(smart_drug) - log_mls(smart_drug)[0] == pytest.approx(DESIGN_TABLE, abs=0.01)
    assert max(member.fit.log_ml_error for member in smart_drug.ensemble.members) < 0.005


def test_averaged_estimate_and_inclusion_factors(smart_drug):
    ensemble = smart_drug.ensemble
    assert np.exp(ensemble.log_bf(has_difference)) == pytest.approx(2.87, abs=0.03)
    assert np.exp(ensemble.log_bf(lambda model: model.spreads == "separate")) == pytest.approx(7.8, abs=0.1)
    assert difference(smart_drug).median == pytest.approx(0.88, abs=0.01)
    assert difference(smart_drug).hdi(0.95) == pytest.approx((0.1, 1.7), abs=0.05)


def test_savage_dickey_agrees_with_bridge_or_declines(smart_drug):
    pairs = list(nested_pairs(smart_drug.ensemble))
    usable = [pair for pair in pairs if pair["log_bf10"] is not None]
    assert len(pairs) == 8 and len(usable) >= 6
    for pair in usable:
        assert pair["log_bf10"] == pytest.approx(pair["bridge_log_bf10"], abs=4 * pair["error"] + 0.01)


@pytest.mark.parametrize("shift", [0, 0.7, 3])
def test_normal_pair_is_the_jzs_test(rng, shift):
    first, second = rng.normal(0, 1, 12), rng.normal(shift, 1, 17)
    comparison, expected = fitted(two_groups(first, second)), independent.two_sample_jzs(first, second)
    assert np.diff(log_mls(comparison))[0] == pytest.approx(expected, abs=0.01)
    classical = classical_results(comparison.sample, comparison.analysis)
    assert classical["jzs_log_bf10"] == pytest.approx(expected, abs=1e-4)
    welch = stats.ttest_ind(second, first, equal_var=False)
    assert [classical["p_value"], *classical["ci95"]] == pytest.approx([welch.pvalue, *welch.confidence_interval()])


def test_bayes_factor_rises_smoothly_with_t(rng):
    noise = stats.zscore(rng.normal(size=(2, 10)), axis=1, ddof=1)
    factors = [
        fitted(two_groups(noise[0], noise[1] + t / np.sqrt(5))).evidence()["log_bf10"] for t in (0, 1, 2, 4, 8, 16, 30)
    ]
    assert (np.diff(factors) > 0).all()


@settings(max_examples=5)
@given(
    seed=st.integers(0, 1000),
    scale=st.sampled_from([1e-6, 0.1, 2.54, 1e6]),
    offset=st.sampled_from([-273.15, 1e9]),
    is_rounded=st.booleans(),
)
def test_units_order_and_names_change_nothing(seed, scale, offset, is_rounded):
    rng = np.random.default_rng(seed)
    frame = two_groups(rng.standard_t(4, 30), 1 + rng.standard_t(4, 25)).round(0 if is_rounded else 3)
    changed = frame.assign(y=(frame.y + offset) * scale, group=frame.group.map({"A": "zebra", "B": "ant"}))
    before, after = fitted(frame), fitted(changed.sample(frac=1, random_state=seed), baseline="zebra")
    assert after.evidence()["log_bf10"] == pytest.approx(before.evidence()["log_bf10"], abs=0.005)
    spread = difference(before).normal_sd
    assert np.divide(difference(after).hdi(0.95), scale) == pytest.approx(
        difference(before).hdi(0.95), abs=0.03 * spread
    )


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
