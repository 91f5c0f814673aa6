"""Neighbouring answers merged into the few bands that the models see. Merging leaves every odds ratio as it is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally

MOST_BANDS = 7  # seven equal bands keep 98% of the information (Whitehead 1993)
MOST_CUTS = 24  # over all groups; the fast engine slows beyond that


@dataclass(frozen=True)
class Bands:
    cuts: np.ndarray  # the lowest answer of each band but the first
    headline: int  # position among the cuts of the one that the headline counts from

    @classmethod
    def of(cls, sample: Observations, at_least: float) -> Self:
        """Answers that nobody gave get no band, unless one side of `at_least` would have none."""
        pooled = Tally.of(sample.y, sample.weight)
        below, above = pooled.values[pooled.values < at_least], pooled.values[pooled.values >= at_least]
        cuts = np.concatenate([below[1:], [at_least], above[1:]])
        sizes = np.bincount(np.searchsorted(cuts, pooled.values, side="right"), pooled.counts, len(cuts) + 1)
        while len(cuts) > np.clip(MOST_CUTS // sample.group_count, 1, MOST_BANDS - 1):
            merged = sizes[:-1] + sizes[1:]
            slightest = np.where(cuts == at_least, np.inf, merged).argmin()
            sizes[slightest + 1] = merged[slightest]
            cuts, sizes = np.delete(cuts, slightest), np.delete(sizes, slightest)
        return cls(cuts, int(np.searchsorted(cuts, at_least)))

    def number(self, answers: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.cuts, answers, side="right").astype(float)

    @property
    def paths(self) -> np.ndarray:
        """Gaps x cuts: how each gap between neighbouring cuts adds to the log odds of reaching a cut."""
        gap, cut = np.ogrid[: len(self.cuts) - 1, : len(self.cuts)]
        is_down, is_up = (cut <= gap) & (gap < self.headline), (self.headline <= gap) & (gap < cut)
        return is_down.astype(float) - is_up
