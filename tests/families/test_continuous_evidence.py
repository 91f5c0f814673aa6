import independent
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support import SMART_DRUG, difference, fitted, log_mls, two_groups

from bayesbrief.models.ensemble import has_difference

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


@pytest.mark.parametrize("shift", [0, 0.7, 3])
def test_normal_pair_is_the_jzs_test(rng, shift):
    first, second = rng.normal(0, 1, 12), rng.normal(shift, 1, 17)
    comparison, expected = fitted(two_groups(first, second)), independent.two_sample_jzs(first, second)
    assert np.diff(log_mls(comparison))[0] == pytest.approx(expected, abs=0.01)
    classical = comparison.setup.family.classical(comparison.setup).model_dump()
    assert classical["jzs_log_bf10"] == pytest.approx(expected, abs=1e-4)
    welch = stats.ttest_ind(second, first, equal_var=False)
    assert [classical["p_value"], *classical["ci95"]] == pytest.approx([welch.pvalue, *welch.confidence_interval()])


def test_bayes_factor_rises_smoothly_with_t(rng):
    noise = stats.zscore(rng.normal(size=(2, 10)), axis=1, ddof=1)
    factors = [
        fitted(two_groups(noise[0], noise[1] + t / np.sqrt(5))).evidence().main.log_bf10
        for t in (0, 1, 2, 4, 8, 16, 30)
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
    assert after.evidence().main.log_bf10 == pytest.approx(before.evidence().main.log_bf10, abs=0.005)
    spread = difference(before).normal_sd
    assert np.divide(difference(after).hdi(0.95), scale) == pytest.approx(
        difference(before).hdi(0.95), abs=0.03 * spread
    )
