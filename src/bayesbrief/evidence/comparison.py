"""One difference: its posterior and Bayes factor, for the typical case and for the average."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.families.continuous.small_group import cautious_log_bf
from bayesbrief.families.prior_free import median_interval, prior_free_interval
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.weights import normalised
from bayesbrief.models import competing_models
from bayesbrief.models.candidate import SHARINGS
from bayesbrief.models.ensemble import Ensemble, follows_the_mean, has_difference
from bayesbrief.records import Record

MISSES_LEVELS = "the levels that the models predict are far from those observed"
NOTABLE_PULL, WIDENING = 0.7, 5


@dataclass(frozen=True)
class Comparison:
    sample: Observations
    analysis: Analysis
    ensemble: Ensemble
    for_average: Ensemble | None  # models whose centre is the mean; None for rates, and counts that fit their models
    for_size: Ensemble | None = None  # under a wider prior, where the default one would hold back a huge effect
    misfit: str | None = None  # how the fitted models contradict the data, if they do

    @classmethod
    def fit(
        cls, sample: Observations, analysis: Analysis, engine: Engine, finished: Mapping[str, Fit] | None = None
    ) -> Self:
        ensemble = Ensemble.fit(competing_models(sample, analysis), engine, finished)
        if ensemble.problem:
            return cls(sample, analysis, ensemble, None)
        for_average = _for_average(sample, analysis, ensemble, engine)
        return cls(sample, analysis, ensemble, for_average, _for_size(sample, analysis, ensemble, engine))

    @cached_property
    def problem(self) -> str | None:
        problems = (each.problem for each in (self.ensemble, self.for_average, self.for_size) if each)
        return next(filter(None, problems), self.misfit)

    @property
    def is_about_average(self) -> bool:
        if self.problem:
            return self.analysis.focus == "average" or not self.sample.heavy_tails
        only_means = all(follows_the_mean(member.candidate) for member in self.ensemble.only(has_difference).members)
        return self.for_average is not None and (self.analysis.focus == "average" or only_means)

    @property
    def estimand(self) -> str:
        if self.sample.design == "regression":
            return "slope"
        return "rate" if self.sample.kind != "continuous" else "average" if self.is_about_average else "typical"

    @property
    def estimating(self) -> Ensemble:
        """The models that the reported difference comes from."""
        return self.for_size or self.alternative

    @property
    def alternative(self) -> Ensemble:
        """The models with a difference, under the prior that the Bayes factor tests."""
        return self._estimating_average() if self.is_about_average else self.ensemble.only(has_difference)

    @property
    def log_bf10(self) -> float | None:
        return self._log_bf_of_average() if self.is_about_average else self.ensemble.log_bf(has_difference)

    def evidence(self) -> Record:
        """All that a verdict needs, apart from the ROPE."""
        if self.problem:
            return no_evidence(self.problem)
        average = None
        if self.for_average:
            average = self._summary(self._estimating_average(), self._log_bf_of_average(), self.for_average)
        main = average if self.is_about_average else self._summary(self.estimating, self.log_bf10, self.ensemble)
        return {
            **(main or {}),
            "prior_free": prior_free_interval(self.sample),
            "medians": self._medians(),
            "average": average,
            "problem": None,
        }

    def _summary(self, estimating: Ensemble, log_bf10: float | None, weighed: Ensemble) -> Record:
        could_claim = (log_bf10 or 0) > 0 and not self.analysis.models
        return {
            "posterior": estimating.posterior(estimating.models.units.difference).to_record(),
            "log_bf10": log_bf10,
            "cautious_log_bf10": cautious_log_bf(self.sample, weighed) if could_claim else None,
        }

    def _medians(self) -> Record | None:
        """What the data themselves say about the typical case, where that needs no adjusting."""
        sample = self.sample
        if self.estimand != "typical" or sample.is_adjusted or (sample.frame is not None and sample.frame.size):
            return None
        first, last = sample.tallies[0].median, sample.tallies[-1].median
        difference = last - (first if sample.design == "groups" else sample.target)
        return {"difference": difference, "interval": median_interval(sample)}

    def _estimating_average(self) -> Ensemble:
        assert self.for_average
        with_difference = self.for_average.only(has_difference)
        separate = with_difference.having(spreads="separate")
        return separate if separate.members and not self.analysis.models else with_difference

    def _log_bf_of_average(self) -> float | None:
        """The smaller of those with equal and with separate spreads; either alone misleads on skewed data."""
        assert self.for_average
        if self.analysis.models:
            return self.for_average.log_bf(has_difference)
        pairs = [self.for_average.having(spreads=spreads) for spreads in SHARINGS]
        factors = [log_bf for pair in pairs if (log_bf := pair.log_bf(has_difference)) is not None]
        return min(factors) if factors else self.for_average.log_bf(has_difference)


def no_evidence(problem: str) -> Record:
    keys = "posterior", "log_bf10", "cautious_log_bf10", "prior_free", "medians", "average"
    return dict.fromkeys(keys) | {"problem": problem}


def _for_average(sample: Observations, analysis: Analysis, ensemble: Ensemble, engine: Engine) -> Ensemble | None:
    if sample.kind != "continuous":
        plain = replace(sample, kind="continuous", heavy_tails=False)
        return None if sample.fits_count_models else Ensemble.fit(competing_models(plain, analysis), engine)
    own = ensemble.only(follows_the_mean)
    if analysis.models:
        if own.only(has_difference).members:
            return own
        if sample.frame is not None and (sample.frame.size or analysis.difference):
            return None
    elif not sample.step or all(tally.sd >= sample.step for tally in sample.tallies):
        return own
    # On a very coarse scale the centre of a rounded Normal is not the mean of the ratings.
    plain = replace(sample, step=None, heavy_tails=False)
    return Ensemble.fit(competing_models(plain, analysis.model_copy(update={"models": {}})), engine)


def _for_size(sample: Observations, analysis: Analysis, ensemble: Ensemble, engine: Engine) -> Ensemble | None:
    """Used if its estimate lies outside the default's 95% interval.

    A Normal prior, unlike a Cauchy, pulls ever harder: by about mean x SD / prior variance, in posterior SDs.
    """
    if sample.kind == "continuous" or not sample.fits_count_models or analysis.models or analysis.prior != Prior():
        return None
    best = (default := ensemble.only(has_difference)).best
    effects, weights = best.quantities["effect"], normalised(best.fit.log_weights)
    mean, scale = weights @ effects, float(best.candidate.target.data["effect_scale"])
    if not np.max(np.abs(mean) * np.sqrt(weights @ (effects - mean) ** 2)) > NOTABLE_PULL * scale**2:
        return None
    models = competing_models(sample, analysis.model_copy(update={"prior": Prior(effect_scale=WIDENING * scale)}))
    wide = Ensemble.fit(replace(models, candidates=list(filter(has_difference, models.candidates))), engine)
    if wide.problem:
        return wide
    pairs = zip(*(_gaps(each, max(sample.group_count, 2)) for each in (default, wide)), strict=True)
    return wide if any(not 0.025 < held.p_below(free.median) < 0.975 for held, free in pairs) else None


def _gaps(ensemble: Ensemble, groups: int) -> list[Posterior]:
    levels, weights = ensemble.draws(ensemble.models.units.levels)
    return [Posterior.of(level - levels[:, 0], weights) for level in levels.T[1:groups]]
