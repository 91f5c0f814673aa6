import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from support import counts, difference, fit_record, fitted, two_groups

from bayesbrief.families import FAMILIES
from bayesbrief.inference.engine import Engine
from bayesbrief.robustness.assumptions import widened

CLICKS = (20_000, 200_000), (19_400, 200_000)
LOG_ODDS_RATIO = np.log(19_400 / 180_600) - np.log(20_000 / 180_000)
WOOLF_ERROR = np.sqrt(1 / 20_000 + 1 / 180_000 + 1 / 19_400 + 1 / 180_600)


def normal_groups(size, z):
    scores = stats.zscore(stats.norm.ppf((np.arange(size) + 0.5) / size), ddof=1)
    return two_groups(scores, scores + z * np.sqrt(2 / size))


def log_bf_of_clicks(errors):
    z = LOG_ODDS_RATIO / WOOLF_ERROR
    return stats.norm.logpdf(z, 0, np.hypot(1, errors)) - stats.norm.logpdf(z)


def test_rates_are_tested_at_eight_standard_errors_in_every_part_of_the_record():
    record, _ = fit_record(counts(*CLICKS), trials="n", hypothesis="lower")
    (contrast,), (pair,) = record.contrasts, record.savage_dickey
    main, expected = contrast.evidence.main, pytest.approx(log_bf_of_clicks(8), abs=0.02)
    assert main.prior.width == pytest.approx(8 * WOOLF_ERROR, rel=0.01)
    assert main.log_bf10 == expected and pair.log_bf10 == expected
    assert record.inclusion.difference == record.log_bf_any == main.log_bf10
    assert record.models[1].log_ml - record.models[0].log_ml == expected
    assert f"{main.prior.width:.3g}" in record.models[1].priors["Log odds ratio"]
    p_lower = stats.norm.cdf(-LOG_ODDS_RATIO / WOOLF_ERROR * 8 / np.hypot(1, 8))
    assert contrast.log_side_ratio == pytest.approx(np.log(2 * p_lower), abs=0.001)
    for each in record.robustness.prior_widths:
        assert each.evidence.main.log_bf10 == pytest.approx(log_bf_of_clicks(8 * each.factor), abs=0.03)


@pytest.mark.parametrize("size", [1000, 20_000])
def test_an_average_is_tested_at_five_standard_errors_whatever_the_size(size):
    marginal, _ = integrate.quad(lambda effect: stats.norm.pdf(3, effect) * stats.cauchy.pdf(effect, 0, 5), -20, 20)
    found = fitted(normal_groups(size, 3), focus="average").log_bf10
    assert found == pytest.approx(np.log(marginal / stats.norm.pdf(3)), abs=0.03)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: type(family).__name__)
def test_the_cap_gives_the_factor_of_a_fresh_fit_at_its_width(family):
    rng = np.random.default_rng(3)
    base, shifted = (family.simulate(np.full(1200, shift), rng) for shift in (0, 0.05))
    frame = pd.concat(pd.DataFrame(each.columns).assign(group=label) for label, each in (("A", base), ("B", shifted)))
    main = fitted(frame, **base.keys).evidence().main
    assert main.prior.is_capped
    stated = fitted(frame, **base.keys, prior={"effect_scale": main.prior.width})
    assert main.log_bf10 == pytest.approx(stated.log_bf10, abs=0.02)


def test_the_width_follows_the_information_that_covariates_add_and_not_the_difference():
    widths = [fitted(normal_groups(2000, z), focus="average").evidence().main.prior.width for z in (0, 4)]
    assert widths == pytest.approx([5 * np.sqrt(2 / 2000)] * 2, rel=0.01)
    rng = np.random.default_rng(1)
    frame = two_groups(*rng.normal(size=(2, 2000)))
    frame["earlier"] = (frame.group == "B") + rng.normal(0, 0.5, 4000)  # shares half its variance with the groups
    adjusted = fitted(frame, covariates=["earlier"], focus="average").evidence().main.prior.width
    assert adjusted == pytest.approx(widths[0] / np.sqrt(1 - frame.earlier.corr(frame.group == "B") ** 2), rel=0.02)


def test_estimates_and_stated_widths_are_not_capped():
    default, stated = (fitted(counts(*CLICKS), trials="n", prior=prior) for prior in ({}, {"effect_scale": 1}))
    assert stated.log_bf10 == pytest.approx(log_bf_of_clicks(1 / WOOLF_ERROR), abs=0.02)
    assert stated.evidence().main.prior is None
    assert difference(default).hdi(0.95) == difference(stated).hdi(0.95)


def test_small_studies_keep_the_default():
    pairs = pd.DataFrame({"y": normal_groups(50, 2).y[50:]})
    for frame, keys in ((normal_groups(100, 0), {}), (normal_groups(100, 3), {}), (pairs, {"target": 0})):
        comparison = fitted(frame, **keys)
        evidence = comparison.evidence()
        assert not evidence.main.prior.is_capped and not evidence.average.prior.is_capped
        assert not widened(comparison, 4, Engine()).evidence().main.prior.is_capped


def test_a_huge_effect_is_not_mistaken_for_extra_variation():
    frame = two_groups(*np.random.default_rng(1).poisson([[1e6], [2e6]], (2, 20)))
    default, stated = (fitted(frame, kind="count", prior=prior) for prior in ({}, {"effect_scale": 1}))
    assert default.log_bf10 == stated.log_bf10 > 100
