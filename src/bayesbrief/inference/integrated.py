"""Any model, with Normal random effects added to its linear predictor and integrated out. Its cells are clusters.

Each site's log-likelihood is replaced by a parabola, for which the integral is exact, and Gauss-Hermite quadrature then
corrects each site for the difference. That is exact for Normal likelihoods, and adaptive quadrature where a cluster has
one effect. Otherwise it is the estimate of expectation propagation (Minka 2001; Hall et al. 2020, for mixed models).
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import pytensor.tensor as pt
from numpy.polynomial.hermite_e import hermegauss

from bayesbrief.inference.function import LEVEL_SHIFT, SHIFT, Data, ModelFunction, OfShifts, Parameter
from bayesbrief.inference.hierarchy import Hierarchy
from bayesbrief.inference.latent import Solution
from bayesbrief.inference.modes import Mode
from bayesbrief.inference.target import CELLS_PER_CALL, Target
from bayesbrief.inference.weights import log_sum_exp

STENCIL = np.array([-1.0, 0, 1])[:, None, None]
WIDEST_STENCIL, LEAST_PRECISION = 2.5, 1e-9
FURTHEST_SCORE, PLATEAU_REACH = 7, 7
LARGEST_LINK_SD = 60
LARGEST_TERM = 1e13  # beyond it the terms of the integral cancel to rounding noise


@dataclass(frozen=True)
class Parabolas:
    """height + pull * a - precision * a^2 / 2, where `a` is the sum of a site's effects. Arrays are draws x sites."""

    height: np.ndarray
    pull: np.ndarray
    precision: np.ndarray

    def at(self, shifts: np.ndarray) -> np.ndarray:
        return self.height + shifts * (self.pull - self.precision / 2 * shifts)


@dataclass(frozen=True)
class Anchor:
    """Where the sites' effects lie at one point, and how they move with the model's own parameters."""

    point: np.ndarray
    means: np.ndarray
    sds: np.ndarray
    movement: np.ndarray  # own parameters x sites

    def near(self, points: np.ndarray) -> np.ndarray:
        return self.means + (points - self.point)[:, : len(self.movement)] @ self.movement


@dataclass(frozen=True)
class Offsets:
    """Equally likely values of the random effects, over which a level on a curved link is averaged."""

    values: np.ndarray
    unresolved: float  # the share of their variance that each cluster's own rows leave open, and that follows the SDs


@dataclass(eq=False)
class IntegratedFunction(ModelFunction):
    """A point holds the parameters of `rows`, then the Normal score of each component's SD."""

    rows: Target  # the model without random effects
    hierarchy: Hierarchy
    anchor: Anchor
    nodes: int  # 0 where the log-likelihood is a parabola already
    remainder: np.ndarray | float = 0.0  # by site: what more nodes would add at the anchor
    offsets: Offsets | None = None
    is_split: bool = True  # whether crossed clusters get a term each, which doubles the work

    def __post_init__(self) -> None:
        plain = self.rows.function
        self.model, self.reported, self.parameters = plain.model, plain.reported, dict(plain.parameters)
        for column, each in enumerate(self.hierarchy.components, plain.dimension):
            self.parameters[each.name] = Parameter(pt.dscalar(each.name), slice(column, column + 1))
        self.dimension = plain.dimension + len(self.hierarchy.components)

    @cached_property
    def work(self) -> int:
        """About how many numbers one draw takes."""
        hierarchy = self.hierarchy
        effects = hierarchy.nested.size + (hierarchy.crossed.size if hierarchy.crossed else 0)
        return (len(STENCIL) + self.nodes) * len(hierarchy.site) + 3 * len(hierarchy.cluster) + effects

    def anchored(self, anchor: Anchor) -> Self:
        return replace(self, anchor=anchor)

    def for_sum(self, weights: np.ndarray) -> Self:
        return replace(self, is_split=False) if self.hierarchy.crossed and (weights == 1).all() else self

    def plateaus(self, mode: Mode) -> list[Mode]:
        """Where an SD is too small to tell from 0, the posterior follows the prior."""
        found = []
        for column in range(self.rows.function.dimension, self.dimension):
            centre, covariance = mode.centre.copy(), 1.5 * mode.covariance
            if centre[column] - PLATEAU_REACH * np.sqrt(mode.covariance[column, column]) < -1:
                covariance[column, :] = covariance[:, column] = 0
                centre[column], covariance[column, column] = min(centre[column], 0) - 1, 0.5
                found.append(Mode(centre, covariance, mode.log_mass - 3))
        return found

    def log_densities(self, points: np.ndarray, data: Data) -> tuple[np.ndarray, np.ndarray]:
        """With crossed effects a cluster's term is its own given the other effects' means; the prior has the rest."""
        size, sds = max(1, 3 * CELLS_PER_CALL // self.work), self.sds(points, data)
        batches = (slice(first, first + size) for first in range(0, len(points), size))
        with np.errstate(all="ignore"):
            likelihood = self.rows.function.shifted_likelihood(data)
            found = [self._log_likelihoods(points[each], sds[each], likelihood(points[each])) for each in batches]
        rest, pointwise = map(np.concatenate, zip(*found, strict=True))
        if self.nodes and "spread" not in self.reported:  # far out, the parabolas can promise more than certainty
            is_absurd = (sds.max(axis=1) > LARGEST_LINK_SD) | (rest + pointwise.sum(axis=1) > 0)
            rest[is_absurd | (pointwise > 1).any(axis=1)] = -np.inf
        return sum(self.prior_terms(points, data).values(), rest), pointwise

    def prior_terms(self, points: np.ndarray, data: Data) -> dict[str, np.ndarray]:
        components = self.hierarchy.components
        widening = np.sqrt(1 + self._relative_sds(points) ** 2 @ [each.dilution for each in components])
        terms = self.rows.function.prior_terms(points, {**data, "effect_scale": data["effect_scale"] * widening})
        log_priors = -(points[:, self.rows.function.dimension :].T ** 2 + np.log(2 * np.pi)) / 2
        return terms | {each.name: own for each, own in zip(components, log_priors, strict=True)}

    def quantities(self, points: np.ndarray, data: Data) -> dict[str, np.ndarray]:
        def shifted(shift: np.ndarray) -> dict[str, np.ndarray]:
            return self.rows.derive(self.rows.function.quantities(points, {**data, LEVEL_SHIFT: shift}))

        sds = self.sds(points, data)[:, self.hierarchy.groups :: self.hierarchy.groups + 1]
        found = shifted(np.zeros(len(points))) | {
            each.name: sds[:, i] for i, each in enumerate(self.hierarchy.components)
        }
        if not self.offsets:
            return found
        at_anchor = self._relative_sds(self.anchor.point[None])
        stretch = (np.linalg.norm(sds, axis=1) / np.linalg.norm(at_anchor)) ** self.offsets.unresolved
        return found | {"level": np.mean([shifted(each * stretch)["level"] for each in self.offsets.values], axis=0)}

    def sds(self, points: np.ndarray, data: Data) -> np.ndarray:
        """Draws x the SDs that the terms refer to."""
        units = np.ones((len(points), self.hierarchy.groups + 1))
        if "spread" in self.reported:
            spreads = self.rows.function.quantities(points, data)["spread"]
            units[:, :-1], units[:, -1] = spreads, np.sqrt(np.mean(spreads**2, axis=1))
        return (self._relative_sds(points)[:, :, None] * units[:, None]).reshape(len(points), -1)

    def parabolas(self, points: np.ndarray, data: Data, centres: np.ndarray, sds: np.ndarray) -> Parabolas:
        return self._parabolas(self.rows.function.shifted_likelihood(data)(points), centres, sds)

    def solve(self, parabolas: Parabolas, sds: np.ndarray, with_sites: bool = True) -> Solution:
        effects = self.hierarchy.crossed or self.hierarchy.nested
        return effects.solve(parabolas.precision, parabolas.pull, sds, with_sites)

    def topped_up(self, nodes: int, data: Data) -> Self:
        """Equal at the anchor to one with so many nodes."""
        point = self.anchor.point[None]
        of_cells = self.rows.function.shifted_likelihood(data)(point)
        with np.errstate(all="ignore"):
            parabolas = self._parabolas(of_cells, self.anchor.near(point), self.anchor.sds)
            solved = self.solve(parabolas, self.sds(point, data))
            many, few = (self._quadrature(of_cells, parabolas, solved, count)[0] for count in (nodes, self.nodes))
            return replace(self, remainder=many - few)

    def by_row(self, data: Data) -> Target:
        """The model of single cells, with the random effects where they are at the anchor."""
        return replace(self.rows, data={**data, SHIFT: self._at_cells(self.anchor.means[None])[0]})

    def _parabolas(self, of_cells: OfShifts, centres: np.ndarray, sds: np.ndarray) -> Parabolas:
        """Through the three Gauss-Hermite nodes of a Normal with these centres and SDs."""
        reach = (np.sqrt(3) * sds).clip(1e-3, WIDEST_STENCIL)
        below, middle, above = self._at_sites(of_cells, centres + STENCIL * reach)
        precision, slope = (
            ((2 * middle - below - above) / reach**2).clip(LEAST_PRECISION),
            (above - below) / (2 * reach),
        )
        pull = slope + precision * centres
        return Parabolas(middle - centres * (slope + pull) / 2, pull, precision)

    def _log_likelihoods(
        self, points: np.ndarray, sds: np.ndarray, of_cells: OfShifts
    ) -> tuple[np.ndarray, np.ndarray]:
        hierarchy = self.hierarchy
        parabolas = self._parabolas(of_cells, self.anchor.near(points), self.anchor.sds)
        solved = self.solve(parabolas, sds, with_sites=bool(self.nodes or (hierarchy.crossed and self.is_split)))
        at_sites = np.where(np.abs(parabolas.height) + parabolas.precision < LARGEST_TERM, parabolas.height, -np.inf)
        if self.nodes:
            at_sites = at_sites + self._quadrature(of_cells, parabolas, solved, self.nodes) + self.remainder
        if not hierarchy.crossed:
            return np.zeros(len(points)), (hierarchy.to_clusters @ at_sites.T).T + solved.log_integral
        total = at_sites.sum(axis=1) + solved.log_integral[:, 0]
        if not self.is_split:
            return total, np.zeros((len(points), hierarchy.to_clusters.shape[0]))

        # At the joint mode, each effect is its variance times what is left of the pulls on it.
        left, others = parabolas.pull - parabolas.precision * solved.means, solved.means.copy()
        for term, adding in hierarchy.own_terms:
            others -= sds[:, term.spread] ** 2 * (adding.T @ (adding @ left.T)).T
        own = hierarchy.nested.solve(parabolas.precision, parabolas.pull - parabolas.precision * others, sds, False)
        given_others = at_sites - parabolas.height + parabolas.at(others)
        pointwise = (hierarchy.to_clusters @ given_others.T).T + own.log_integral
        return total - pointwise.sum(axis=1), pointwise

    def _quadrature(self, of_cells: OfShifts, parabolas: Parabolas, solved: Solution, count: int) -> np.ndarray:
        """What each site's log-likelihood adds to the integral of its parabola."""
        nodes, log_weights = _gauss_hermite(count)
        shifts = solved.means + nodes * np.sqrt(solved.variances.clip(0))
        return log_sum_exp(self._at_sites(of_cells, shifts) - parabolas.at(shifts) + log_weights)

    def _at_sites(self, of_cells: OfShifts, shifts: np.ndarray) -> np.ndarray:
        """The log-likelihoods, where `shifts` is nodes x draws x sites."""
        return np.array([(self.hierarchy.to_sites @ of_cells(self._at_cells(each)).T).T for each in shifts])

    def _at_cells(self, shifts: np.ndarray) -> np.ndarray:
        return shifts.take(self.hierarchy.site, axis=1).reshape(-1, *self.rows.data[SHIFT].shape)

    def _relative_sds(self, points: np.ndarray) -> np.ndarray:
        scores = points[:, self.rows.function.dimension :].T.clip(-FURTHEST_SCORE, FURTHEST_SCORE)
        return np.column_stack([each.sd(own) for each, own in zip(self.hierarchy.components, scores, strict=True)])


@lru_cache
def _gauss_hermite(count: int) -> tuple[np.ndarray, np.ndarray]:
    nodes, weights = hermegauss(count)
    return nodes[:, None, None], np.log(weights / weights.sum())[:, None, None]
