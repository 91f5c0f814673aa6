"""The posterior of a percentile under the Bayesian bootstrap (Rubin 1981), without resampling any rows.

The weight that the bootstrap gives to the values below a point is Beta-distributed, so the percentile's rank follows
a Beta too. Where subjects are weighted in place of rows, the Beta has the same mean and variance as that weight
(Woodruff 1952).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayesbrief.data.tally import Tally
from bayesbrief.inference.mixture import sobol

DRAWS = 16_384
GRID = np.linspace(-5, 5, 201)  # Normal scores, between which the Beta's quantiles are interpolated
NEIGHBOURS = 2


@dataclass(frozen=True, eq=False)
class GroupValues:
    tally: Tally
    probability: float
    effective_size: float  # the number of independent rows that would fix the percentile as well

    @property
    def beyond(self) -> float:
        """How many independent values lie further out than the percentile."""
        return round(self.effective_size * min(self.probability, 1 - self.probability), 9)

    @cached_property
    def percentile(self) -> float:
        return float(self.tally.quantile(self.probability))

    @property
    def is_tied(self) -> bool:
        """Whether one value takes up half of the percentile's posterior."""
        quantiles = self.posterior_quantiles(np.linspace(0.05, 0.95, 10))
        return bool(np.unique(quantiles, return_counts=True)[1].max() >= len(quantiles) / 2)

    def posterior_quantiles(self, chances: np.ndarray) -> np.ndarray:
        below, above = self.effective_size * self.probability, self.effective_size * (1 - self.probability)
        shares = np.interp(special.ndtri(chances), GRID, special.betaincinv(below, above, special.ndtr(GRID)))
        rank = shares * self.tally.n - 0.5  # from 0, and between two rows
        ends, whole = np.cumsum(self.tally.counts), np.floor(rank)
        low, high = (self.tally.values.take(np.searchsorted(ends, whole + k, "right"), mode="clip") for k in (0, 1))
        return low + (rank - whole) * (high - low)


def effective_size(is_above: np.ndarray, weights: np.ndarray, subject: np.ndarray) -> float:
    """Rows over the design effect of the share above a cut (Kish 1965); never more than the rows."""
    n, share = weights.sum(), np.average(is_above, weights=weights)
    totals = np.bincount(subject, weights * (is_above - share))
    subjects = np.count_nonzero(np.bincount(subject))
    if subjects == 1 or not 0 < share < 1:
        return float(subjects)
    variance = totals @ totals * subjects / (subjects - 1)
    doubt = (special.stdtrit(subjects - 1, 0.975) / special.ndtri(0.975)) ** 2  # Korn and Graubard 1998
    return float(n / max(1, doubt * variance / (n * share * (1 - share))))


def draw_percentiles(groups: list[GroupValues]) -> np.ndarray:
    """Draws x groups. Each is blurred by the step between neighbouring values, or ties would make it look exact."""
    chances, blur = np.split(sobol(2 * len(groups), DRAWS, seed=0), 2, axis=1)
    draws = np.column_stack([group.posterior_quantiles(own) for group, own in zip(groups, chances.T, strict=True)])
    return draws + (blur - 0.5) * step_near(groups)


def step_near(groups: list[GroupValues]) -> float:
    """The usual gap between different values around the percentiles."""
    gaps = []
    for group in groups:
        values = group.tally.values
        position = int(np.searchsorted(values, group.percentile))
        gaps.append(np.diff(values[max(0, position - NEIGHBOURS) : position + NEIGHBOURS + 1]))
    every_gap = np.concatenate(gaps)
    return float(np.quantile(every_gap, 0.5, method="lower")) if len(every_gap) else 0.0
