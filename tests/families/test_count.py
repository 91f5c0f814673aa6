import independent
import numpy as np
import pytest
from scipy import stats
from support import alarms, analysed, codes, fitted, log_mls, prepared, two_groups

from bayesbrief.families.uneven_counts import variance_ratios


@pytest.mark.parametrize("shape", ["bots", "steady"])
def test_counts_that_fit_no_count_model_get_the_interval_of_their_averages(rng, shape):
    groups = np.append(rng.poisson(3, 497), [400, 500, 600]), rng.poisson(3, 500)
    if shape == "steady":
        groups = rng.binomial(10, 0.9, 500), rng.binomial(10, 0.88, 500)
    results = analysed(two_groups(*groups), kind="count").results
    welch = stats.ttest_ind(*groups[::-1], equal_var=False).confidence_interval()
    assert results["comparisons"][0]["hdi"] == pytest.approx(welch, abs=0.05 * np.ptp(welch))
    assert "uneven_counts" in codes(results["notes"]) and results["models"][0]["likelihood"] == "poisson"
    assert alarms(two_groups(*groups), kind="count", prior={"effect_scale": 2})["uneven_counts"].effect == "withhold"


def test_negative_binomial_counts_have_the_variance_that_their_model_implies(rng):
    frame = two_groups(*rng.negative_binomial(2, [[0.2], [0.1]], (2, 20_000)), x=rng.normal(size=40_000))
    for keys in ({}, {"covariates": ["x"]}, {"target": 12}):
        assert variance_ratios(prepared(frame, kind="count", **keys)[0].setup) == pytest.approx(1, abs=0.12)


def test_poisson_pair_matches_quadrature(rng):
    groups = rng.poisson(3, 40), rng.poisson(4, 30)
    offset = np.log((sum(map(sum, groups)) + 0.5) / 70)

    def log_likelihood(*log_rates):
        return sum(y.sum() * (offset + z) - len(y) * np.exp(offset + z) for y, z in zip(groups, log_rates, strict=True))

    found = np.diff(log_mls(fitted(two_groups(*groups), kind="count")))[0]
    assert found == pytest.approx(independent.grid_log_bf10(log_likelihood), abs=0.01)


def test_overdispersed_counts_make_no_false_claim(rng):
    comparisons = [fitted(two_groups(*rng.negative_binomial(0.5, 0.01, (2, 80))), kind="count") for _ in range(5)]
    assert sum(np.diff(log_mls(each))[0] > np.log(10) for each in comparisons) >= 2, "Poisson alone is fooled"
    for comparison in comparisons:
        assert comparison.ensemble.best.candidate.likelihood == "negative_binomial"
        assert comparison.evidence().main.log_bf10 < np.log(10)
