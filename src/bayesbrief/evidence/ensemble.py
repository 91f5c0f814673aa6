"""Fitted models weighed by their posterior probabilities (Hinne et al. 2020, on Bayesian model averaging)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bayesbrief.evidence.posterior import Posterior
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.weights import log_sum_exp, normalised
from bayesbrief.models.candidate import Candidate, ModelSet, Quantities

type Feature = Callable[[Candidate], bool]

HOPELESS = 25  # a model this many nats behind cannot matter, even if its fit is poor


def has_difference(candidate: Candidate) -> bool:
    return candidate.has_difference


@dataclass(frozen=True, eq=False)
class Member:
    candidate: Candidate
    fit: Fit

    @cached_property
    def quantities(self) -> Quantities:
        return self.candidate.target.quantities(self.fit.points)

    @property
    def log_score(self) -> float:
        """A fit that gave no number gets no weight; it still counts as failing."""
        return np.log(self.candidate.weight) + (self.fit.log_ml if np.isfinite(self.fit.log_ml) else -1e12)


@dataclass(frozen=True)
class Ensemble:
    models: ModelSet
    members: list[Member]

    @classmethod
    def fit(cls, models: ModelSet, engine: Engine, finished: Mapping[str, Fit] | None = None) -> Self:
        """`finished` holds the fits that had jobs of their own."""
        fits = [
            (finished or {}).get(each.name) or engine.fit(each.target, each.needs_nuts) for each in models.candidates
        ]
        first = cls(models, list(map(Member, models.candidates, fits)))
        retry = [each for each in first.failing if each.fit.engine == "importance" and engine.nuts == "fallback"]
        again = {each: Member(each.candidate, engine.fall_back(each.candidate.target)) for each in retry}
        return cls(models, [again.get(member, member) for member in first.members])

    def only(self, feature: Feature) -> Self:
        return replace(self, members=[member for member in self.members if feature(member.candidate)])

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
    def failing(self) -> list[Member]:
        """Those that failed a check and could matter."""
        floor = self.best.log_score - HOPELESS
        return [member for member in self.members if member.fit.problem and not -np.inf < member.fit.log_ml < floor]

    @property
    def problem(self) -> str | None:
        return next((f"in the model {each.candidate.name}, {each.fit.problem}" for each in self.failing), None)
