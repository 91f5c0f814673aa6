"""What a plan takes as known about the outcome, and the results that studies of it would give."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy import stats

from bayesbrief.decision.foresight import Foreseen, around
from bayesbrief.decision.judge import LEAST_PROB_AGAINST_HARM, Judge
from bayesbrief.designs.link import LOGIT
from bayesbrief.evidence.normal_theory import KNOWN_SPREAD, gain_from_cap, update
from bayesbrief.families.continuous.models import EFFECT_SCALE
from bayesbrief.families.level_variance import LevelVariance
from bayesbrief.families.prior_free import FEW_EVENTS, difference_interval
from bayesbrief.results.effect_prior import EffectPrior
from bayesbrief.results.fit import Scale

STUDIES = 1024
TINY = 1e-12


@cache
def _scores() -> np.ndarray:
    """Independent standard Normal scores, 4 x studies, evenly spread so that chances are smooth in the size."""
    return stats.norm.ppf(stats.qmc.Sobol(4, scramble=False).random(STUDIES) + 0.5 / STUDIES).T


@dataclass(frozen=True)
class Basis:
    scale: Scale
    baseline: float | None
    dispersion: float  # one row's variance is this times `variance` at its level
    variance: LevelVariance
    prior: EffectPrior  # with the standard error that one row gives of a level
    has_arms: bool = True  # if not, every row bears on one change, slope or level
    average_ratio: float | None = None  # the average's standard error over the verdict's, if the average counts too

    @classmethod
    def of_rate(cls, rate: float) -> Self:
        prior = EffectPrior(shape="normal", width=1, default_width=1, standard_error=(rate * (1 - rate)) ** -0.5)
        return cls("proportion", rate, 1.0, LOGIT.variance, prior)

    @classmethod
    def of_measurement(cls, mean: float | None, sd: float) -> Self:
        prior = EffectPrior(shape="cauchy", width=EFFECT_SCALE, default_width=EFFECT_SCALE, standard_error=1)
        return cls("outcome", mean, sd**2, np.ones_like, prior)

    def allows(self, effect: float) -> bool:
        """Whether the other arm could have that level."""
        if self.variance is np.ones_like or self.baseline is None:
            return True
        return 0 < self.baseline + effect < (1 if self.scale == "proportion" else np.inf)

    def foresee(self, effect: float, sizes: np.ndarray, judge: Judge, stated_width: float | None) -> Foreseen:
        """`sizes` are those of the baseline and of the other arm. A baseline that is known has an infinite size."""
        freedom = max(sum(sizes[np.isfinite(sizes)] - 1), 1) if self.prior.shape == "cauchy" else KNOWN_SPREAD
        base = self.baseline or 0.0
        levels = self._observed_levels(np.array([base, base + effect]), sizes)
        spread = np.sqrt(stats.chi2.ppf(stats.norm.cdf(_scores()[2]), freedom) / freedom)
        variances = self.dispersion * spread[:, None] ** 2 * self.variance(levels) / sizes
        difference, error = levels[:, 1] - levels[:, 0], np.sqrt(variances.sum(axis=1))

        z, width = self._in_standard_errors(levels, sizes, spread, stated_width)
        after = update(z, self.prior.shape, width, freedom)
        log_bf10 = after.log_bf10 + (0 if stated_width else gain_from_cap(z, self.prior.shape, width, freedom))
        shrinkage = np.divide(after.mean, z, out=np.ones_like(z), where=z != 0)
        reach = stats.t.ppf((1 + judge.hdi_prob) / 2, freedom)
        strict_reach = max(reach, stats.t.ppf((1 + LEAST_PROB_AGAINST_HARM) / 2, freedom))
        # A ROPE that is a share of the baseline's level moves with the level observed.
        to_rope = abs(base) / np.abs(levels[:, :1]).clip(TINY) if judge.share_of or judge.ratio_of else 1.0
        hdi = size_hdi = to_rope * around(shrinkage * difference, reach * after.sd * error)
        against_harm = [to_rope * around(difference, strict_reach * error)]
        if (judge.ratio_of or judge.share_of) and base > 0:
            positive = levels.clip(TINY * base)
            log_ratio = np.log(positive[:, 1] / positive[:, 0])
            log_error = np.sqrt(np.sum(variances / positive**2, axis=1)).clip(max=10)
            against_harm.append(base * np.expm1(around(log_ratio, strict_reach * log_error)))
            if judge.ratio_of:
                size_hdi = base * np.expm1(around(shrinkage * log_ratio, reach * after.sd * log_error))
        further = None
        if ratio := self.average_ratio:  # the noisier estimate is the surer one plus independent noise (Hausman 1978)
            average = difference + np.sqrt(max(ratio**2 - 1, 0)) * error * _scores()[3]
            further = to_rope * around(shrinkage * average, reach * after.sd * ratio * error)
            against_harm.append(to_rope * around(average, strict_reach * ratio * error))
        elif self.prior.shape == "normal" and self.variance is not np.ones_like:
            prior_free, has_few_events = self._prior_free(levels, sizes)
            further = np.where(has_few_events[:, None], to_rope * prior_free, size_hdi)
            against_harm.append(further)
        return Foreseen(log_bf10, hdi, size_hdi, further, against_harm)

    def _in_standard_errors(
        self, levels: np.ndarray, sizes: np.ndarray, spread: np.ndarray, stated_width: float | None
    ) -> tuple[np.ndarray, np.ndarray | float]:
        """The difference and the prior's width. The Bayes factor follows the score test, so the level is pooled."""
        pooled = np.average(levels, axis=1, weights=sizes if self.has_arms else (0, 1))
        per_row = np.sqrt(np.sum(1 / sizes))
        z = (levels[:, 1] - levels[:, 0]) / (spread * per_row * np.sqrt(self.dispersion * self.variance(pooled)))
        width = (stated_width or self.prior.default_width) / (self.prior.standard_error * per_row)
        if self.prior.shape == "normal":  # on a link scale, where information grows with the variance
            return z, width * np.sqrt(self.variance(pooled) / self.variance(np.array(self.baseline or 0.0)))
        return z, width

    def _prior_free(self, levels: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Newcombe's interval from each arm's score interval, and whether events are so few that it counts."""
        per_event, is_rate = self.dispersion / sizes, self.scale == "proportion"
        pull = stats.norm.ppf(0.975) ** 2 * per_event
        reach = np.sqrt(pull * self.variance(levels) + pull**2 / 4)
        lows, highs = ((levels + pull / 2 + side * reach) / (1 + pull if is_rate else 1) for side in (-1, 1))
        interval = difference_interval(list(levels.T), list(zip(lows.T, highs.T, strict=True)), 0)
        events = (np.minimum(levels, 1 - levels) if is_rate else levels) / per_event
        return np.column_stack(interval), events.min(axis=1) < FEW_EVENTS

    def _observed_levels(self, truth: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Studies x 2. The first score drives the difference, and the second whatever is independent of it."""
        errors = np.sqrt(self.dispersion * self.variance(truth) / sizes)
        first, second = errors / np.hypot(*errors)
        levels = truth + errors * (_scores()[:2].T @ np.array([[-first, second], [second, first]]))
        if self.variance is np.ones_like:
            return levels
        floor = np.minimum(0.5 / sizes, truth.min() / 2)  # half an event, so that none at all still leaves some noise
        ceiling = 1 - np.minimum(0.5 / sizes, (1 - truth.max()) / 2) if self.scale == "proportion" else np.inf
        return levels.clip(floor, ceiling)
