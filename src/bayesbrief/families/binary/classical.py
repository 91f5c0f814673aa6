"""The classical test of rates, and BayesFactor's default Bayes factor. They do not vote."""

import numpy as np
from scipy import integrate, special, stats

from bayesbrief.families.family import Setup
from bayesbrief.results.models import Classical


def exact_results(setup: Setup) -> Classical:
    sample, design = setup.sample, setup.design
    if design.relation == "change":
        up, down = (int(sample.weight[sample.y == change].sum()) for change in (1, -1))
        return _one_rate("McNemar's exact test", up, up + down, 0.5)
    events = np.bincount(sample.group, sample.weight * sample.y).round()
    if design.relation == "target":
        return _one_rate("Exact binomial test", int(events[0]), int(sample.sizes[0]), design.reference)
    table = np.column_stack([events, sample.sizes - events])
    log_bf10 = special.betaln(*(table.T + 1)).sum() - special.betaln(*(table.sum(axis=0) + 1))
    if len(table) == 2 and stats.contingency.expected_freq(table).min() < 5:
        name, p_value = "Fisher's exact test", stats.fisher_exact(table).pvalue
    else:
        name = "Chi-squared test"
        p_value = stats.chi2_contingency(table, correction=False).pvalue if table.sum(axis=0).all() else 1.0
    return Classical(test=name, p_value=p_value, jzs_log_bf10=log_bf10)


def _one_rate(name: str, events: int, trials: int, target: float) -> Classical:
    """BayesFactor's proportionBF puts Logistic(logit target, 1/2) on the log odds."""
    observed = special.logit((events + 0.5) / (trials + 1))
    log_odds = observed + 40 * np.sqrt(1 / (events + 0.5) + 1 / (trials - events + 0.5)) * np.linspace(-1, 1, 4001)
    log_joint = events * special.log_expit(log_odds) + (trials - events) * special.log_expit(-log_odds)
    log_joint += stats.logistic.logpdf(log_odds, special.logit(target), 0.5)
    log_ml = log_joint.max() + np.log(integrate.trapezoid(np.exp(log_joint - log_joint.max()), log_odds))
    return Classical(
        test=name,
        p_value=stats.binomtest(events, trials, target).pvalue if trials else 1.0,
        jzs_log_bf10=log_ml - events * np.log(target) - (trials - events) * np.log1p(-target),
    )
