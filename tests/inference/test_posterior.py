import numpy as np
import pytest
from scipy import stats

from bayesbrief.inference.posterior import Posterior


def test_hdi_of_a_skewed_posterior():
    grid = (np.arange(20_000) + 0.5) / 20_000
    posterior = Posterior.of(stats.gamma.ppf(grid, 4), np.ones(len(grid)))
    tails = np.linspace(0, 0.05, 5001)
    ends = stats.gamma.ppf([tails, tails + 0.95], 4)
    assert posterior.hdi(0.95) == pytest.approx(ends[:, np.diff(ends, axis=0).argmin()], abs=0.03 * 2)
    assert posterior.p_below(3) == pytest.approx(stats.gamma.cdf(3, 4), abs=1e-4)
