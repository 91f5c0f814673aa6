"""The 95th percentile, looked at unasked, since it can worsen while the typical case improves."""

import numpy as np
from scipy import special

from bayesbrief.config.prior import Prior
from bayesbrief.families.continuous import CONTINUOUS
from bayesbrief.families.family import Setup
from bayesbrief.families.percentile import Percentile, has_enough_beyond
from bayesbrief.families.percentile.exceedance import exceedance_table
from bayesbrief.families.positive import POSITIVE

PROBABILITY = 0.95
LEAST_DEVIANCE = 2 * np.log(10)  # a likelihood ratio of 10 at the best fit; the Bayes factor stays well below that


def suspect_tail(setup: Setup) -> Setup | None:
    """The comparison of two groups' tails, unless it is plain without a fit that no difference could be claimed."""
    sample = setup.sample
    if setup.family not in (CONTINUOUS, POSITIVE) or setup.options.focus or not sample.has_groups or sample.is_adjusted:
        return None
    family = Percentile(setup.family, PROBABILITY)
    groups = family.groups(sample)
    if not has_enough_beyond(groups) or _deviance(exceedance_table(groups, None)) < LEAST_DEVIANCE:
        return None
    return setup.under(family, Prior()).with_focus("p95")


def _deviance(table: np.ndarray) -> float:
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return float(2 * special.rel_entr(table, expected).sum())
