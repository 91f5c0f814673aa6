"""Fitted models weighed by their posterior probabilities (Hinne et al. 2020, on Bayesian model averaging)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from bayesbrief import progress
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.integrated import IntegratedFunction
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.weights import log_sum_exp, normalised
from bayesbrief.models.candidate import Candidate, ModelSet, Quantities
from bayesbrief.results.finding import Finding

type Feature = Callable[[Candidate], bool]

HOPELESS = 25  # a model this many nats behind cannot matter, even if its fit failed
HEAVIEST = 32


def has_difference(candidate: Candidate) -> bool:
    return candidate.has_difference


def varies_by_cluster(candidate: Candidate) -> bool:
    return candidate.varies_by_cluster


def follows_the_mean(candidate: Candidate) -> bool:
    return candidate.is_about_mean and candidate.likelihood not in ("student_t", "laplace")


@dataclass(frozen=True, eq=False)
class Member:
    candidate: Candidate
    fit: Fit

    @cached_property
    def quantities(self) -> Quantities:
        return self.candidate.target.quantities(self.fit.points)

    @property
    def by_row(self) -> Member:
        """As a model of single observations. With clusters, that is at the mode, and given their effects there."""
        target = self.candidate.target
        if not isinstance(function := target.function, IntegratedFunction):
            return self
        at_mode = replace(self.fit, points=function.anchor.point[None], log_weights=np.zeros(1))
        return Member(replace(self.candidate, target=function.by_row(target.data)), at_mode)

    @property
    def log_score(self) -> float:
        return np.log(self.candidate.weight) + self.fit.log_ml

    @cached_property
    def highest_log_likelihood(self) -> float:
        """Among the starts and the heaviest draws. Unlike the evidence, a failed fit can still show it."""
        target, heaviest = self.candidate.target, np.argsort(-self.fit.log_weights)[:HEAVIEST]
        batches = target.batches(np.vstack([target.starts, self.fit.points[heaviest]]))
        with np.errstate(invalid="ignore"):
            return float(np.fmax.reduce(np.concatenate([pointwise @ target.weights for _, pointwise in batches])))

    def is_far_behind(self, other: Self) -> bool:
        """A failed fit understates its evidence, so its likelihood must be far behind as well."""
        is_less_probable = -np.inf < self.log_score < other.log_score - HOPELESS
        return is_less_probable and self.highest_log_likelihood < other.highest_log_likelihood - HOPELESS


@dataclass(frozen=True)
class Ensemble:
    """Every number comes from `members`, whose fits passed their checks."""

    models: ModelSet
    members: list[Member]
    failed: list[Member] = field(default_factory=list)

    @classmethod
    def of(cls, models: ModelSet, fitted: list[Member]) -> Self:
        return cls(models, [m for m in fitted if not m.fit.problem], [m for m in fitted if m.fit.problem])

    @classmethod
    def fit(cls, models: ModelSet, engine: Engine, finished: Mapping[str, Fit] | None = None) -> Self:
        """`finished` holds the fits that had jobs of their own."""
        fitted = [
            Member(each, (finished or {}).get(each.name) or engine.fit(each.target, each.needs_nuts))
            for each in progress.counted(models.candidates, "model")
        ]
        first = cls.of(models, fitted)
        # The average is answered by the models that follow the mean, however far behind the others they are.
        missed = [*first.missed, *first.only(follows_the_mean).missed]
        retry = {each for each in missed if each.fit.engine == "importance" and engine.nuts == "fallback"}
        return cls.of(
            models, [Member(m.candidate, engine.fall_back(m.candidate.target)) if m in retry else m for m in fitted]
        )

    def only(self, feature: Feature) -> Self:
        members, failed = ([each for each in some if feature(each.candidate)] for some in (self.members, self.failed))
        return replace(self, members=members, failed=failed)

    def having(self, **traits: str) -> Self:
        return self.only(lambda candidate: all(getattr(candidate, name) == value for name, value in traits.items()))

    @property
    def probabilities(self) -> np.ndarray:
        return normalised(np.array([member.log_score for member in self.members]))

    @property
    def best(self) -> Member:
        return max(self.members, key=lambda member: member.log_score)

    def log_bf(self, feature: Feature) -> float | None:
        """The inclusion Bayes factor: posterior odds of the feature over its prior odds. None if all agree."""
        sides = self.only(feature), self.only(lambda candidate: not feature(candidate))
        if not all(side.members for side in sides):
            return None
        present, absent = (
            log_sum_exp(np.array([member.log_score for member in side.members]))
            - np.log(sum(member.candidate.weight for member in side.members))
            for side in sides
        )
        return float(present - absent)

    def draws(self, quantity: Callable[[Quantities], np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Every member's draws of the quantity, and weights that sum to 1."""
        with np.errstate(all="ignore"):
            values = [quantity(member.quantities) for member in self.members]
        weights = [p * normalised(m.fit.log_weights) for p, m in zip(self.probabilities, self.members, strict=True)]
        return np.concatenate(values), np.concatenate(weights)

    def posterior(self, quantity: Callable[[Quantities], np.ndarray]) -> Posterior:
        return Posterior.of(*self.draws(quantity), is_discrete=self.best.fit.is_discrete)

    @property
    def missed(self) -> list[Member]:
        """The failed fits that could matter, or without which no model speaks for one side."""
        sides = {member.candidate.has_difference for member in self.members}
        return [
            member
            for member in self.failed
            if member.candidate.has_difference not in sides or not member.is_far_behind(self.best)
        ]

    @property
    def problem(self) -> Finding | None:
        for member in self.missed:
            if found := member.fit.problem:
                return found.changed(facts=found.facts | {"model": member.candidate.name})
        return None
