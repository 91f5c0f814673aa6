import numpy as np
import pytest
from scipy import stats

from bayesbrief.designs.lack_of_fit import LackOfFit


def test_the_lack_of_fit_test_is_the_f_test_and_weights_are_repeats(rng):
    x, y, weights = rng.normal(size=40), rng.normal(size=40), rng.integers(1, 4, 40)
    line, further = np.column_stack([np.ones(40), x]), np.column_stack([x**2, x**3])
    found = LackOfFit.test(y, weights.astype(float), line, further)
    x, y = np.repeat(x, weights), np.repeat(y, weights)
    small, large = (np.polyfit(x, y, degree, full=True)[1][0] for degree in (1, 3))
    assert found.p_value == pytest.approx(stats.f.sf((small - large) / 2 / (large / (len(y) - 4)), 2, len(y) - 4))
