"""How the noise in a group grows with its level, which a plan needs for effects that no data have shown yet."""

from collections.abc import Callable

import numpy as np

from bayesbrief.designs.link import LOGIT
from bayesbrief.families.family import Setup

type LevelVariance = Callable[[np.ndarray], np.ndarray]


def level_variance(setup: Setup) -> LevelVariance:
    """Up to a factor."""
    if not setup.sample.has_groups:
        return np.ones_like
    if setup.family.scale == "proportion":
        return LOGIT.variance
    if setup.family.name == "count":
        return np.abs
    return np.square if setup.family.name == "positive" else np.ones_like
