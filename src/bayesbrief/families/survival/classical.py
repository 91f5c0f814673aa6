"""The log-rank test, and an interval for the difference that owes nothing to the models. They do not vote."""

import numpy as np
from scipy import special

from bayesbrief.data.observations import Observations
from bayesbrief.families.prior_free import FEW_EVENTS
from bayesbrief.families.survival.kaplan_meier import SEEN, group_curves, pooled_curve, restricted_means
from bayesbrief.results.base import Interval
from bayesbrief.results.models import Classical

Z_95 = 1.96
UNSEEN = 3.7  # the upper 95% limit for a count of none


def log_rank(sample: Observations) -> Classical:
    """Over the whole follow-up. With a predictor it is the test for a trend."""
    pooled = pooled_curve(sample)
    times, events = pooled.events.values, pooled.events.counts
    at_risk, seen = pooled.at_risk(times), sample.weight * sample.response[SEEN]
    variances = events * (at_risk - events) / (at_risk - 1).clip(1)
    if sample.x is None:
        means = np.array([curve.at_risk(times) for curve in group_curves(sample)[1:]]) / at_risk
        observed, squares = np.bincount(sample.group, seen)[1:], np.diag(means @ variances)
    else:
        x, steps_at_risk = sample.x - sample.x.mean(), np.searchsorted(times, sample.y, side="right")
        sums = (np.bincount(steps_at_risk, sample.weight * x**power, len(times) + 1) for power in (1, 2))
        first, second = (np.cumsum(each[::-1])[::-1][None, 1:] / at_risk for each in sums)
        means, observed, squares = first, np.array([seen @ x]), np.diag(second @ variances)
    score, covariance = observed - means @ events, squares - (means * variances) @ means.T
    statistic = score @ np.linalg.pinv(covariance, hermitian=True) @ score
    name = "Log-rank test" if sample.x is None else "Log-rank test for trend"
    return Classical(
        test=name if sample.covariates is None else f"{name}, unadjusted",
        p_value=special.chdtrc(len(score), statistic),
    )


def log_rank_scores(sample: Observations) -> np.ndarray:
    """The pooled hazard that each subject built up, less its event (Peto and Peto 1972)."""
    pooled = pooled_curve(sample)
    times, events = pooled.events.values, pooled.events.counts
    built_up = np.append(0, np.cumsum(events / pooled.at_risk(times)))
    return built_up[np.searchsorted(times, sample.y, side="right")] - sample.response[SEEN]


def restricted_mean_interval(sample: Observations, horizon: float) -> Interval | None:
    """Greenwood's errors, widened for what a small group may not have shown. Adjusted, only where events are few."""
    curves = group_curves(sample)
    has_events_enough = min(curve.events_before(horizon) for curve in curves) >= FEW_EVENTS
    if sample.x is not None or (sample.is_adjusted and has_events_enough):
        return None
    means, errors = np.array(restricted_means(sample, horizon)).T
    followed = np.array([curve.events_before(horizon) + curve.at_risk(horizon) for curve in curves])
    unseen_share = (UNSEEN / followed).clip(max=1)
    below, above = (np.hypot(Z_95 * errors, room * unseen_share) for room in (means, horizon - means))
    difference = means[-1] - means[0]
    return difference - np.hypot(below[-1], above[0]), difference + np.hypot(above[-1], below[0])
