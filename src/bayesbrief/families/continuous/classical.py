"""The classical test of means, and BayesFactor's default Bayes factor. They do not vote."""

import numpy as np
from scipy import stats

from bayesbrief.config.analysis import SIDES
from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.designs.linear import LinearDesign, linear_design
from bayesbrief.designs.link import IDENTITY
from bayesbrief.designs.t_test import t_test
from bayesbrief.families.continuous.jzs import Moments, jzs_log_bf10, regression_log_bf10
from bayesbrief.families.continuous.models import EFFECT_SCALE
from bayesbrief.families.family import Setup
from bayesbrief.results.models import Classical

T_TESTS = {"change": "Paired t test", "target": "One-sample t test", "slope": "Least-squares t test"}


def least_squares_results(setup: Setup) -> Classical:
    sample, hypothesis = setup.sample, setup.options.hypothesis
    if not sample.robust_sd:
        return Classical()
    scale = EFFECT_SCALE * setup.design.effect_width
    linear = linear_design(sample, setup.design, IDENTITY, Prior(), scale)
    moments = Moments.of(linear)
    with np.errstate(divide="ignore", invalid="ignore"):
        test = welch(sample) if sample.group_count == 2 and not sample.is_adjusted else _least_squares(linear, moments)
    # BayesFactor gives each factor a prior of its own, and has no default for a curve.
    if setup.design.relation == "slopes":
        return test.changed(test="Least-squares test of equal slopes")
    if any(each.form not in ("line", "log") for each in sample.adjusted):
        return test
    log_bf10 = regression_log_bf10 if setup.design.relation == "slope" else jzs_log_bf10
    one_sided = log_bf10(moments, scale, SIDES[hypothesis]) if hypothesis and moments.effects == 1 else None
    return test.changed(jzs_log_bf10=log_bf10(moments, scale), jzs_one_sided_log_bf10=one_sided)


def welch(sample: Observations) -> Classical:
    first, second = sample.tallies
    variances = np.array([tally.sd**2 / tally.n for tally in sample.tallies])
    freedom = variances.sum() ** 2 / np.sum(variances**2 / (sample.sizes - 1))
    return t_test("Welch's t test", second.mean - first.mean, np.sqrt(variances.sum()), freedom)


def _least_squares(linear: LinearDesign, moments: Moments) -> Classical:
    products, _ = moments.adjusted()
    coefficients = np.linalg.solve(products[:-1, :-1], products[:-1, -1])
    explained = coefficients @ products[:-1, -1]
    freedom = moments.freedom - moments.effects - moments.covariates
    variance = (products[-1, -1] - explained) / freedom
    name = "Analysis of covariance" if moments.covariates else "Analysis of variance"
    if moments.effects > 1:
        ratio = explained / moments.effects / variance
        return Classical(test=name, statistic=ratio, df=freedom, p_value=stats.f.sf(ratio, moments.effects, freedom))
    estimate, error = linear.units.per_effect * np.array([coefficients[0], np.sqrt(variance / products[0, 0])])
    return t_test(T_TESTS.get(linear.design.relation, name), estimate, error, freedom)
