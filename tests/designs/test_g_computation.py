import numpy as np
import pytest
from support import first, two_groups


@pytest.mark.parametrize(
    ("kind", "rates"), [("binary", [[0.05, 0.1], [0.9, 0.95]]), ("count", [[0.1, 0.15], [10, 15]])]
)
def test_an_adjusted_difference_is_that_of_all_rows(rng, kind, rates):
    segment, group = np.tile([0, 1], 2000), np.repeat([0, 1], 2000)
    rate = np.array(rates)[segment, group]
    y = rng.binomial(1, rate) if kind == "binary" else rng.poisson(rate)
    found = first(two_groups(*np.split(y, 2), segment=segment), kind=kind, covariates=["segment"])
    # The segments are balanced, so adjusting should leave the raw difference nearly as it is.
    assert found["estimate"] == pytest.approx(y[2000:].mean() - y[:2000].mean(), rel=0.05)


def test_merged_cases_give_the_average_over_every_row(rng):
    x = np.tile(rng.normal(0, 1.5, 1500), 2)
    y = rng.poisson(np.exp(x + np.repeat([0, 0.3], 1500)))
    found = first(two_groups(*np.split(y, 2), x=x), kind="count", covariates=["x"])
    assert found["estimate"] == pytest.approx(y[1500:].mean() - y[:1500].mean(), rel=0.02)
