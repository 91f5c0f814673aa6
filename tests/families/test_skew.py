import numpy as np
import pytest
from scipy import optimize, stats
from support import difference, fitted, prepared, two_groups

from bayesbrief.families.continuous.skew import sandwich_ratios
from bayesbrief.inference.posterior import Posterior

PROBABILITIES = (np.arange(1000) + 0.5) / 1000


def test_the_ratio_is_one_where_the_model_is_true():
    assert sandwich_ratios(stats.t.ppf(PROBABILITIES, 3)) == pytest.approx((1, 1), abs=0.02)


def test_the_ratio_is_that_of_the_bootstrap_to_the_curvature(rng):
    values = stats.lognorm.ppf(PROBABILITIES, 1.4) - 1  # best fitted by nu = 1

    def deviance(point, sample):
        return -stats.cauchy.logpdf(sample, point[0], np.exp(point[1])).sum()

    best = optimize.minimize(deviance, [0, 0], (values,)).x
    steps = 1e-3 * np.eye(2)
    hessian = [
        [sum(i * j * deviance(best + i * a + j * b, values) for i in (1, -1) for j in (1, -1)) / 4e-6 for a in steps]
        for b in steps
    ]
    resampled = [optimize.minimize(deviance, best, (rng.choice(values, 1000),)).x[0] for _ in range(250)]
    assert sandwich_ratios(values)[1] == pytest.approx(np.var(resampled) / np.linalg.inv(hessian)[0, 0], rel=0.2)


def test_skew_widens_the_typical_difference_and_leaves_the_average(rng):
    frame = two_groups(*rng.lognormal(0, 1.2, (2, 300)))
    comparison = fitted(frame)
    assert comparison.setup.choice.power < 0.9
    average = Posterior.from_stored(comparison.evidence().average.posterior)
    assert average.hdi(0.95) == pytest.approx(difference(fitted(frame, focus="average")).hdi(0.95), abs=1e-3)


@pytest.mark.parametrize("size", [10, 30, 500])
def test_symmetric_data_are_never_tempered(rng, size):
    for outliers in (0, 0.1) * 10:
        groups = rng.normal(size=(2, size)) * np.where(rng.random((2, size)) < outliers, 10, 1)
        assert prepared(two_groups(*groups))[0].setup.choice.power == 1
