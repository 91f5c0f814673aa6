import arviz as az
import independent
import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support import SMART_DRUG, counts, fitted, table, two_groups

from bayesbrief.inference.weights import resample


def test_loo_waic_and_dic_match_arviz_on_the_full_matrix():
    comparison, frame = fitted(**SMART_DRUG, rounding="none"), pd.read_csv(SMART_DRUG["data"])
    member, units = comparison.ensemble.members[-1], comparison.ensemble.models.units
    chosen = resample(member.fit.log_weights, 4000, np.random.default_rng(1))
    group = (frame.group == "treat").to_numpy(int)

    def log_likelihood(drawn):
        centres, scales = units.levels(drawn)[:, group], units.scale * drawn["spread"][:, group]
        return stats.t.logpdf(frame.iq.to_numpy(), drawn["nu"][:, None], centres, scales)

    log_lik = log_likelihood({name: values[chosen] for name, values in member.quantities.items()})
    loo = az.loo(az.from_dict({"log_likelihood": {"iq": log_lik[None]}}), reff=1, pointwise=True)
    found = table(comparison)[-1]
    assert [found["elpd_loo"], found["elpd_loo_se"], found["p_loo"]] == pytest.approx(
        [loo.elpd, loo.se, loo.p], abs=0.01
    )
    assert found["max_pareto_k"] == pytest.approx(float(loo.pareto_k.max()), abs=0.01)
    p_waic = log_lik.var(axis=0, ddof=1).sum()
    assert [found["p_waic"], found["elpd_waic"]] == pytest.approx(
        [p_waic, special.logsumexp(log_lik, 0, 1 / 4000).sum() - p_waic]
    )
    deviance = -2 * log_lik.sum(axis=1)
    at_mean = (
        -2 * log_likelihood(member.candidate.target.quantities(member.fit.points[chosen].mean(axis=0)[None])).sum()
    )
    assert [found["dic"], found["p_v"]] == pytest.approx([2 * deviance.mean() - at_mean, deviance.var(ddof=1) / 2])


def test_points_with_high_pareto_k_are_recomputed_exactly(rng):
    y = np.append(rng.normal(size=29), 16)
    normal = table(fitted(two_groups(y[:15], y[15:])))[0]
    assert normal["max_pareto_k"] > 0.7 and normal["loo_refits"] == 1 and normal["loo_unreliable"] == 0
    exact = independent.normal_loo(y).sum()
    assert normal["elpd_loo"] == pytest.approx(exact, abs=0.15)
    assert normal["elpd_waic"] > exact + 5


def test_wbic_and_kfold_match_closed_forms():
    equal, separate = table(fitted(counts((30, 100), (60, 100)), trials="n", prior={"beta": [1, 1]}), "wbic", "kfold")
    a, b = 1 + np.array([90, 110]) / np.log(200)
    tempered = 90 * special.digamma(a) + 110 * special.digamma(b) - 200 * special.digamma(a + b)
    assert equal["wbic"] == pytest.approx(-tempered, abs=0.02)
    # Each fold holds a tenth of the events and of the non-events.
    held_out = sum(k * np.log((0.9 * k + 1) / 92) for k in (30, 70, 60, 40))
    assert separate["elpd_kfold"] == pytest.approx(held_out, abs=0.02)
