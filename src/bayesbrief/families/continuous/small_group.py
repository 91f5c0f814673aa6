"""The evidence that is left when a small group may be far noisier than its few rows show."""

from dataclasses import replace

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.inference.weights import log_sum_exp
from bayesbrief.models.ensemble import Ensemble, Member, has_difference

ENOUGH_ROWS = 30
WIDE_RATIO_SD = 3.0


def cautious_log_bf(sample: Observations, ensemble: Ensemble) -> float | None:
    """With separate spreads, and a wide prior on their ratio. None where pooling the spreads does no harm.

    A few rows that happen to lie close together let the models borrow the large group's spread.
    """
    fewest = sample.sizes.min()
    if fewest >= ENOUGH_ROWS or 2 * fewest > sample.sizes.max():
        return None
    separate = ensemble.having(spreads="separate")
    return replace(separate, members=list(map(_widened, separate.members))).log_bf(has_difference)


def _widened(member: Member) -> Member:
    """Only its evidence is brought up to date."""
    target, fit = member.candidate.target, member.fit
    wide = {**target.data, "ratio_sd": np.asarray(max(float(target.data["ratio_sd"]), WIDE_RATIO_SD))}
    after, before = (target.function.prior_terms(fit.points, data)["log_scale_ratio"] for data in (wide, target.data))
    gain = log_sum_exp(fit.log_weights + after - before) - log_sum_exp(fit.log_weights)
    return Member(member.candidate, replace(fit, log_ml=fit.log_ml + float(gain)))
