"""One difference: its posterior and Bayes factor, for the typical case and for the average."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bayesbrief.config.prior import Prior
from bayesbrief.estimands import Estimand
from bayesbrief.evidence.cap import Tested, capped
from bayesbrief.evidence.estimate import Estimate
from bayesbrief.evidence.flat_prior import interval_without_prior
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.posterior import NEAR_ZERO, Posterior
from bayesbrief.inference.weights import normalised
from bayesbrief.models.candidate import SHARINGS, ModelSet
from bayesbrief.models.ensemble import Ensemble, follows_the_mean, has_difference
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence, StoredPosterior, Weighed

NOTABLE_PULL, WIDENING = 0.7, 5


@dataclass(frozen=True)
class Comparison:
    setup: Setup
    ensemble: Ensemble
    for_average: Ensemble | None = None  # models whose centre is the mean, where the family has a second answer
    for_size: Ensemble | None = None  # under a wider prior, where the default one would hold back a huge effect
    misfit: Finding | None = None  # how the fitted models contradict the data, if they do
    stretch: float = 1.0  # what the prior's width, and with it the cap, has been multiplied by

    @classmethod
    def fit(cls, setup: Setup, engine: Engine, finished: Mapping[str, Fit] | None = None) -> Self:
        ensemble = Ensemble.fit(setup.models(), engine, finished)
        if ensemble.problem:
            return cls(setup, ensemble)
        return cls(setup, ensemble, _for_average(setup, ensemble, engine), _for_size(setup, ensemble, engine))

    @cached_property
    def problem(self) -> Finding | None:
        problems = (each.problem for each in (self.ensemble, self.for_average, self.for_size) if each)
        obstacle = self._direct_levels if isinstance(self._direct_levels, Finding) else None
        return obstacle or next(filter(None, problems), self.misfit)

    @cached_property
    def _direct_levels(self) -> np.ndarray | Finding | None:
        return self.setup.family.direct_levels(self.setup)

    @property
    def is_direct(self) -> bool:
        """Whether the models give only the Bayes factor, and the family gives the levels."""
        return self._direct_levels is not None

    @property
    def estimate(self) -> Estimate:
        levels = self._direct_levels
        return Estimate.direct(levels) if isinstance(levels, np.ndarray) else Estimate.of(self.estimating)

    @property
    def is_about_average(self) -> bool:
        fitted = self.ensemble.only(has_difference)
        only_means = all(follows_the_mean(member.candidate) for member in (*fitted.members, *fitted.failed))
        has_average = self.for_average is not None or self.problem is not None
        return has_average and (self.setup.options.focus == "average" or only_means)

    @property
    def estimand(self) -> Estimand:
        return self.setup.design.estimand(self.setup.family.estimand(self.is_about_average))

    @property
    def estimating(self) -> Ensemble:
        """The models that the reported difference comes from, unless it `is_direct`."""
        return self.for_size or self._with_difference(self.ensemble, self.for_average)

    @property
    def alternative(self) -> Ensemble:
        """The models with a difference, under the prior that the Bayes factor tests."""
        return self._with_difference(self.tested.ensemble, self.for_average and self._tested_average.ensemble)

    @cached_property
    def tested(self) -> Tested:
        return capped(self.ensemble, self.setup.options.prior, self.stretch)

    @cached_property
    def _tested_average(self) -> Tested:
        assert self.for_average
        if self.for_average.members == self.ensemble.members:
            return self.tested
        return capped(self.for_average, self.setup.options.prior, self.stretch)

    @property
    def log_bf10(self) -> float | None:
        return self._log_bf_of_average() if self.is_about_average else self.tested.ensemble.log_bf(has_difference)

    def power_of(self, models: ModelSet) -> float:
        """That their likelihood is tempered by. An average with models of its own has a power of its own."""
        is_apart = self.for_average is not None and models is self.for_average.models is not self.ensemble.models
        return self.setup.choice.power_of_average if is_apart else self.setup.choice.power

    def evidence(self) -> Evidence | Finding:
        """All that a verdict needs, apart from the ROPE; or why there is none."""
        if self.problem:
            return self.problem
        setup, average = self.setup, None
        if averaging := self.for_average and self._estimating_average(self.for_average):
            average = self._weighed(Estimate.of(averaging), self._log_bf_of_average(), self._tested_average)
        is_average = average is not None and self.is_about_average
        return Evidence(
            main=average if is_average else self._weighed(self.estimate, self.log_bf10, self.tested),
            average=average,
            prior_free=setup.family.prior_free_interval(setup),
            medians=setup.family.medians(setup) if self.estimand.statistic == "median" else None,
            flat_prior=None if self.is_direct else interval_without_prior(setup, self.estimating, averaging),
        )

    def sound_evidence(self) -> Evidence | None:
        evidence = self.evidence()
        return evidence if isinstance(evidence, Evidence) else None

    def _weighed(self, estimate: Estimate, log_bf10: float | None, tested: Tested) -> Weighed:
        could_claim = (log_bf10 or 0) > 0
        return Weighed(
            posterior=estimate.difference.stored(),
            log_bf10=log_bf10,
            cautious_log_bf10=self.setup.family.cautious_log_bf(self.setup, tested.ensemble) if could_claim else None,
            relative=self._relative(estimate),
            prior=tested.prior,
        )

    def _relative(self, estimate: Estimate) -> StoredPosterior | None:
        if estimate.units.x_shown is not None or not self.setup.family.has_true_zero(self.setup):
            return None
        levels, weights = estimate.levels
        if not levels[:, 0].any():  # changes are measured from 0, so they are set against the earlier level seen
            levels = levels + getattr(self.setup.sample.observed[0], self.estimand.statistic, 0)
        if weights[levels[:, 0] <= 0].sum() > NEAR_ZERO:
            return None
        with np.errstate(all="ignore"):
            return Posterior.of(levels[:, 1] / levels[:, 0], weights, estimate.is_discrete).stored()

    def _with_difference(self, ensemble: Ensemble, for_average: Ensemble | None) -> Ensemble:
        if for_average and self.is_about_average:
            return self._estimating_average(for_average)
        return ensemble.only(has_difference)

    def _estimating_average(self, for_average: Ensemble) -> Ensemble:
        with_difference = for_average.only(has_difference)
        separate = with_difference.having(spreads="separate")
        return separate if separate.members and not self.setup.family.is_analysts else with_difference

    def _log_bf_of_average(self) -> float | None:
        """The smaller of those with equal and with separate spreads; either alone misleads on skewed data."""
        tested = self._tested_average.ensemble
        pairs = [] if self.setup.family.is_analysts else [tested.having(spreads=each) for each in SHARINGS]
        factors = [log_bf for pair in pairs if (log_bf := pair.log_bf(has_difference)) is not None]
        return min(factors) if factors else tested.log_bf(has_difference)


def _for_average(setup: Setup, ensemble: Ensemble, engine: Engine) -> Ensemble | None:
    source = setup.family.for_average(setup, ensemble.models)
    if source is setup:
        return ensemble.only(follows_the_mean)
    return Ensemble.fit(source.models(), engine) if source else None


def _for_size(setup: Setup, ensemble: Ensemble, engine: Engine) -> Ensemble | None:
    """Used if its estimate lies outside the default's 95% interval.

    A Normal prior, unlike a Cauchy, pulls ever harder: by about mean x SD / prior variance, in posterior SDs.
    """
    if not setup.family.may_widen(setup):
        return None
    default = ensemble.only(has_difference)
    effects, weights = default.best.quantities["effect"], normalised(default.best.fit.log_weights)
    mean, scale = weights @ effects, float(default.best.candidate.target.data["effect_scale"])
    sd = np.sqrt(weights @ (effects - mean) ** 2)
    if not np.max(np.abs(mean) * sd) > NOTABLE_PULL * scale**2:
        return None
    models = setup.with_prior(Prior(effect_scale=WIDENING * scale)).models()
    wide = Ensemble.fit(replace(models, candidates=list(filter(has_difference, models.candidates))), engine)
    if wide.problem:
        return wide
    levels = max(setup.sample.group_count, 2)
    pairs = zip(_gaps(default, levels), _gaps(wide, levels), strict=True)
    return wide if any(not 0.025 < held.p_below(free.median) < 0.975 for held, free in pairs) else None


def _gaps(ensemble: Ensemble, groups: int) -> list[Posterior]:
    levels, weights = ensemble.draws(ensemble.models.units.levels)
    return [Posterior.of(level - levels[:, 0], weights) for level in levels.T[1:groups]]
