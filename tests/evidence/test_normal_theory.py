import numpy as np
import pytest
from scipy import integrate, stats

from bayesbrief.evidence.normal_theory import gain_from_cap, update

PRIORS = {"cauchy": stats.cauchy, "normal": stats.norm}


@pytest.mark.parametrize("shape", PRIORS)
@pytest.mark.parametrize(("z", "width"), [(0.3, 0.8), (3, 5), (-7, 2), (4, 3000)])
def test_the_update_matches_direct_integration(shape, z, width):
    effects = np.linspace(-20, 20, 4001)
    joint = stats.norm.pdf(z, effects) * PRIORS[shape].pdf(effects, 0, width)
    mean = np.average(effects, weights=joint)
    log_bf10 = np.log(np.trapezoid(joint, effects) / stats.norm.pdf(z))
    expected = log_bf10, mean, np.sqrt(np.average((effects - mean) ** 2, weights=joint))
    assert update(np.array(z), shape, width) == pytest.approx(expected, abs=0.001)


def test_with_few_rows_the_factor_is_that_of_the_noncentral_t():
    marginal, _ = integrate.quad(lambda shift: stats.nct.pdf(2.5, 18, shift) * stats.cauchy.pdf(shift, 0, 1.6), -8, 15)
    expected = np.log(marginal / stats.t.pdf(2.5, 18))
    assert update(np.array(2.5), "cauchy", 1.6, freedom=18).log_bf10 == pytest.approx(expected, abs=0.001)


def test_the_cap_adds_nothing_to_a_narrow_prior_or_a_huge_effect():
    gains = gain_from_cap(np.array([0, 0, 100]), "normal", np.array([7, 80, 80]))
    assert gains == pytest.approx([0, np.log((1 + 80**2) / (1 + 8**2)) / 2, 0])
