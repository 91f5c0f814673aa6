"""Which cells of a model share random effects, and the priors on those effects' SDs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy import sparse, special

from bayesbrief.data.codes import lies_within
from bayesbrief.inference.latent import Effects, Term


@dataclass(frozen=True)
class Component:
    """One set of random effects. Its SD, in units of the model's `spread` if it has one, is half-Student-t."""

    name: str
    level: np.ndarray  # by site
    multiplier: np.ndarray
    group: np.ndarray | None  # by site, where each level lies in one group and so takes that group's spread
    freedom: Literal[1, 2]
    scale: float
    dilution: float  # times its variance, what it adds to the variance that the prior on the effect is measured in

    def sd(self, score: Any, library: Any = np) -> Any:
        """The prior's quantile at a Normal score. Unlike its logarithm, its score has no long tail towards 0."""
        above = (special if library is np else library).erfc(score / np.sqrt(2)) / 2
        if self.freedom == 1:
            return self.scale / library.tan(np.pi / 2 * above)
        return self.scale * (1 - above) * library.sqrt(2 / (above * (2 - above)))


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A site is a set of cells that get the same sum of random effects."""

    site: np.ndarray  # by cell
    weights: np.ndarray  # by cell
    cluster: np.ndarray  # by site: the unit that LOO leaves out
    codes: np.ndarray  # by cluster: what the sample calls it
    copies: np.ndarray  # by cluster: how many identical ones it stands for
    components: list[Component]
    groups: int

    @cached_property
    def to_sites(self) -> sparse.csr_array:
        """Padding is left out, since its log-likelihood may be infinite."""
        cells = np.flatnonzero(self.weights)
        return sparse.csr_array((self.weights[cells], (self.site[cells], cells)), (len(self.cluster), len(self.site)))

    @cached_property
    def to_clusters(self) -> sparse.csr_array:
        sites = len(self.cluster)
        return sparse.csr_array((np.ones(sites), (self.cluster, np.arange(sites))))

    @cached_property
    def terms(self) -> list[Term]:
        """Their SDs are numbered by component, then by group, with one more for all groups together."""
        pooled = np.full(len(self.cluster), self.groups)
        return [
            Term(
                each.level, each.multiplier, index * (self.groups + 1) + (pooled if each.group is None else each.group)
            )
            for index, each in enumerate(self.components)
        ]

    @cached_property
    def own_terms(self) -> list[tuple[Term, sparse.csr_array]]:
        """Those whose effects belong to one cluster each, with their levels x sites of multipliers."""
        own, sites = (
            (term for term in self.terms if lies_within(term.level, self.cluster)),
            np.arange(len(self.cluster)),
        )
        return [(term, sparse.csr_array((term.multiplier, (term.level, sites)))) for term in own]

    @cached_property
    def nested(self) -> Effects:
        return Effects([term for term, _ in self.own_terms], self.cluster)

    @cached_property
    def crossed(self) -> Effects | None:
        """All effects, if some of them reach across clusters."""
        return None if len(self.own_terms) == len(self.terms) else Effects(self.terms, np.zeros_like(self.cluster))
