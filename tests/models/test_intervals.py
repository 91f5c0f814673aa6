import numpy as np
import pytensor
import pytensor.tensor as pt
import pytest
from scipy import stats

from bayesbrief.inference.function import NUMPY_MODE
from bayesbrief.models import normal_interval
from bayesbrief.models.t_interval import log_probability, t_interval


def by_distribution_function(nu, centre, half_width):
    return np.log(stats.t.sf(abs(centre) - half_width, nu) - stats.t.sf(abs(centre) + half_width, nu))


def test_narrow_and_wide_intervals_match_the_distribution_function(rng):
    nu, half_width = 1 + np.exp(rng.uniform(-4, 5, 20_000)), np.exp(rng.uniform(-5, 2, 20_000))
    centre = rng.normal(size=20_000) * np.exp(rng.uniform(-3, 3, 20_000))
    expected = by_distribution_function(nu, centre, half_width)
    assert np.abs(log_probability(nu, centre, half_width) - expected).max() < 2e-9


@pytest.mark.parametrize("point", [(1.5, 0.2, 0.3), (30.0, -4.0, 0.05), (4.0, 0.5, 6.0)])
def test_the_form_for_nuts_has_the_same_value_and_its_gradient(point):
    inputs = pt.dscalars("nu", "centre", "half_width")
    graph = t_interval.scalar_op.differentiable(*inputs)
    value, *gradient = pytensor.function(inputs, [graph, *pt.grad(graph, inputs)], NUMPY_MODE)(*point)
    ahead, behind = (by_distribution_function(*(point + step * np.eye(3)).T) for step in (1e-6, -1e-6))
    assert value == pytest.approx(by_distribution_function(*point), abs=1e-10)
    assert gradient == pytest.approx((ahead - behind) / 2e-6, rel=1e-4)


def test_a_normal_interval_holds_far_into_the_tail():
    centre = np.array([0.0, 0.3, -2, 8, 29, -31, 60, 400])
    for half_width in (0.01, 0.5, 3.0):
        low, high = centre - half_width, centre + half_width
        expected = stats.norm.logpdf(centre) - stats.truncnorm.logpdf(centre, low, high)
        with np.errstate(divide="ignore"):
            assert normal_interval.log_probability(centre, half_width) == pytest.approx(expected, rel=1e-10, abs=1e-10)
