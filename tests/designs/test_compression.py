import numpy as np
import pytest
from scipy import special, stats
from support import fitted, table, two_groups

from bayesbrief.designs import points
from bayesbrief.inference.weights import resample


@pytest.mark.parametrize(
    ("keys", "compared"),
    [
        ({}, slice(None)),
        ({"predictor": "x"}, slice(None)),
        ({"group": "group", "covariates": "x"}, slice(3, None, 4)),
        ({"group": "group", "covariates": "x", "outcome": "success"}, slice(None)),
    ],
)
def test_compressing_rows_changes_no_result(rng, monkeypatch, keys, compared):
    x = rng.normal(size=3000)
    frame = two_groups(rng.standard_t(4, 1500), 0.1 + 1.3 * rng.standard_t(4, 1500), x=x)
    frame = frame.assign(y=frame.y + 0.1 * x, success=rng.random(3000) < special.expit(x))
    compressed = fitted(frame, **keys)
    monkeypatch.setattr(points, "FEW_POINTS", 10**9)
    whole = fitted(frame, **keys)
    assert len(compressed.ensemble.models.y) < len(whole.ensemble.models.y) / 2

    for small, large in list(zip(compressed.ensemble.members, whole.ensemble.members, strict=True))[compared]:
        draws = small.fit.points[resample(small.fit.log_weights, 50, rng)]
        gap = small.candidate.target.log_density(draws) - large.candidate.target.log_density(draws)
        assert np.abs(gap).mean() < 0.005, small.candidate.name
    for small, large in zip(table(compressed), table(whole), strict=True):
        assert small["elpd_loo"] == pytest.approx(large["elpd_loo"], abs=0.1 * large["p_loo"] + 0.2)
        assert small["elpd_loo_se"] == pytest.approx(large["elpd_loo_se"], rel=0.005)


def test_a_million_rows_keep_their_likelihood(rng):
    first, second = rng.standard_t(3, 500_000), rng.lognormal(0, 0.5, 500_000)
    comparison = fitted(two_groups(first, second))
    member, units = comparison.ensemble.members[-1], comparison.ensemble.models.units
    target, drawn = member.candidate.target, {name: values[:1] for name, values in member.quantities.items()}
    groups = zip((first, second), drawn["level"][0], drawn["spread"][0], strict=True)
    exact = sum(
        stats.t.logpdf((y - units.centre) / units.scale, drawn["nu"][0], mu, scale).sum() for y, mu, scale in groups
    )
    assert len(target.weights) < 2000
    assert target.function.log_densities(member.fit.points[:1], target.data)[1][0] @ target.weights == pytest.approx(
        exact, abs=0.005
    )
