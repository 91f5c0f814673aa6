"""The classical test and BayesFactor's default Bayes factor for the design as a whole. They do not vote."""

from dataclasses import replace

import numpy as np
from scipy import integrate, special, stats

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.designs.linear import LinearDesign, linear_design
from bayesbrief.families.continuous.jzs import Moments, jzs_log_bf10, regression_log_bf10
from bayesbrief.families.continuous.models import default_scale
from bayesbrief.records import Record

SIDES = {"higher": 1, "lower": -1}
LEAST_SQUARES_TESTS = {
    "paired": "Paired t test",
    "one_sample": "One-sample t test",
    "regression": "Least-squares t test",
}


def classical_results(sample: Observations, analysis: Analysis) -> Record:
    if sample.kind == "binary" and not sample.is_adjusted:
        return _rates(sample)
    sample = replace(sample, kind="continuous")
    if not sample.robust_sd:
        return {"test": None, "p_value": None, "jzs_log_bf10": None}
    design = linear_design(sample, Prior(), default_scale(sample))
    moments = Moments.of(design)
    scale = default_scale(sample)
    results: Record = {"jzs_log_bf10": None}
    log_bf10 = regression_log_bf10 if sample.design == "regression" else jzs_log_bf10
    # BayesFactor gives each factor a prior of its own, and has no default for a curve.
    if all(each.form in ("line", "log") for each in sample.adjusted):
        results["jzs_log_bf10"] = log_bf10(moments, scale)
        if analysis.hypothesis and moments.effects == 1:
            results["jzs_one_sided_log_bf10"] = log_bf10(moments, scale, SIDES[analysis.hypothesis])
    is_two_groups = sample.group_count == 2 and not sample.is_adjusted
    with np.errstate(divide="ignore", invalid="ignore"):
        return (welch(sample) if is_two_groups else _least_squares(design, moments)) | results


def welch(sample: Observations) -> Record:
    first, second = sample.tallies
    variances = np.array([tally.sd**2 / tally.n for tally in sample.tallies])
    freedom = variances.sum() ** 2 / np.sum(variances**2 / (sample.sizes - 1))
    return _t_test("Welch's t test", second.mean - first.mean, np.sqrt(variances.sum()), freedom)


def _least_squares(design: LinearDesign, moments: Moments) -> Record:
    products, _ = moments.adjusted()
    coefficients = np.linalg.solve(products[:-1, :-1], products[:-1, -1])
    explained = coefficients @ products[:-1, -1]
    freedom = moments.freedom - moments.effects - moments.covariates
    variance = (products[-1, -1] - explained) / freedom
    name = "Analysis of covariance" if moments.covariates else "Analysis of variance"
    if moments.effects > 1:
        ratio = explained / moments.effects / variance
        return {"test": name, "statistic": ratio, "df": freedom, "p_value": stats.f.sf(ratio, moments.effects, freedom)}
    estimate, error = design.units.per_effect * np.array([coefficients[0], np.sqrt(variance / products[0, 0])])
    return _t_test(LEAST_SQUARES_TESTS.get(design.sample.design, name), estimate, error, freedom)


def _t_test(name: str, estimate: float, error: float, freedom: float) -> Record:
    reach = special.stdtrit(freedom, 0.975) * error
    return {
        "test": name,
        "estimate": estimate,
        "statistic": estimate / error,
        "df": freedom,
        "p_value": 2 * special.stdtr(freedom, -abs(estimate / error)),
        "ci95": [estimate - reach, estimate + reach],
    }


def _rates(sample: Observations) -> Record:
    if sample.design == "paired":
        up, down = (int(sample.weight[sample.y == change].sum()) for change in (1, -1))
        return _one_rate("McNemar's exact test", up, up + down, 0.5)
    events = np.bincount(sample.group, sample.weight * sample.y).round()
    if sample.design == "one_sample":
        return _one_rate("Exact binomial test", int(events[0]), int(sample.sizes[0]), sample.target)
    table = np.column_stack([events, sample.sizes - events])
    log_bf10 = special.betaln(*(table.T + 1)).sum() - special.betaln(*(table.sum(axis=0) + 1))
    if len(table) == 2 and stats.contingency.expected_freq(table).min() < 5:
        name, p_value = "Fisher's exact test", stats.fisher_exact(table).pvalue
    else:
        name = "Chi-squared test"
        p_value = stats.chi2_contingency(table, correction=False).pvalue if table.sum(axis=0).all() else 1.0
    return {"test": name, "p_value": p_value, "jzs_log_bf10": log_bf10}


def _one_rate(name: str, events: int, trials: int, target: float) -> Record:
    """BayesFactor's proportionBF puts Logistic(logit target, 1/2) on the log odds."""
    observed = special.logit((events + 0.5) / (trials + 1))
    log_odds = observed + 40 * np.sqrt(1 / (events + 0.5) + 1 / (trials - events + 0.5)) * np.linspace(-1, 1, 4001)
    log_joint = events * special.log_expit(log_odds) + (trials - events) * special.log_expit(-log_odds)
    log_joint += stats.logistic.logpdf(log_odds, special.logit(target), 0.5)
    log_ml = log_joint.max() + np.log(integrate.trapezoid(np.exp(log_joint - log_joint.max()), log_odds))
    return {
        "test": name,
        "p_value": stats.binomtest(events, trials, target).pvalue if trials else 1.0,
        "jzs_log_bf10": log_ml - events * np.log(target) - (trials - events) * np.log1p(-target),
    }
