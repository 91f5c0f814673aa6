"""Normal random effects under a Normal likelihood, integrated out exactly for many draws at once.

The term with the most levels has a diagonal precision, so it is eliminated first. That leaves a small dense system for
each block of sites that shares no effect with another block. Arrays are draws x rows x columns x blocks.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Term:
    """One set of random effects. Each array has an entry per site."""

    level: np.ndarray  # which effect the site gets, numbered from 0
    multiplier: np.ndarray
    spread: np.ndarray  # which of the SDs that effect has


@dataclass(frozen=True)
class Solution:
    log_integral: np.ndarray  # draws x blocks
    means: np.ndarray  # draws x sites: of the sum of a site's effects
    variances: np.ndarray


class Effects:
    def __init__(self, terms: list[Term], block: np.ndarray) -> None:
        first, *rest = sorted(terms, key=lambda term: -term.level.max())
        self._block, self._blocks = block, block.max() + 1
        (at_first,), self._first_spreads = self._placed([first])
        at_rest, self._rest_spreads = self._placed(rest)
        wide, narrow = len(self._first_spreads), len(self._rest_spreads)
        self.width, self.size = narrow, self._blocks * (wide + narrow) * (1 + narrow)
        own, others = (at_first, first.multiplier), [(at, t.multiplier) for at, t in zip(at_rest, rest, strict=True)]
        self._first = self._adding(wide, [own])
        self._rest = self._adding(narrow, others)
        self._diagonal = self._adding(wide, [(at_first, first.multiplier**2)])
        self._across = self._adding(wide * narrow, [(at_first * narrow + at, own[1] * z) for at, z in others])
        self._dense = self._adding(narrow**2, [(a * narrow + b, y * z) for (a, y), (b, z) in product(others, others)])

    def solve(self, precisions: np.ndarray, pulls: np.ndarray, sds: np.ndarray, with_sites: bool = True) -> Solution:
        """Integrates exp(pull * a - precision * a^2 / 2) over the sum `a` of each site's effects."""
        draws, wide, narrow = len(sds), len(self._first_spreads), self.width

        def gathered(matrix: sparse.csr_array, values: np.ndarray, rows: int, columns: int = 1) -> np.ndarray:
            return np.ascontiguousarray((matrix @ values.T).T).reshape(draws, rows, columns, self._blocks)

        def scattered(matrix: sparse.csr_array, values: np.ndarray) -> np.ndarray:
            return (matrix.T @ values.reshape(draws, -1).T).T

        prior = np.column_stack([sds**-2, np.ones(draws)])  # the last is for padding, which then counts for nothing
        first_prior, rest_prior = prior[:, self._first_spreads, None].swapaxes(2, 3), prior[:, self._rest_spreads]
        diagonal, first_pull = (
            gathered(self._diagonal, precisions, wide) + first_prior,
            gathered(self._first, pulls, wide),
        )
        first_mean, first_variance = first_pull / diagonal, 1 / diagonal
        doubled = np.sum(first_pull * first_mean + np.log(first_prior * first_variance), axis=(1, 2))
        if not narrow and not with_sites:
            return Solution(doubled / 2, np.empty(0), np.empty(0))
        if not narrow:
            means, variances = scattered(self._first, first_mean), scattered(self._diagonal, first_variance)
            return Solution(doubled / 2, means, variances)

        across = gathered(self._across, precisions, wide, narrow)
        gain = across * first_variance
        schur = gathered(self._dense, precisions, narrow, narrow) - _product(across.swapaxes(1, 2), gain)
        schur[:, np.arange(narrow), np.arange(narrow)] += rest_prior
        rest_pull = gathered(self._rest, pulls, narrow) - _product(gain.swapaxes(1, 2), first_pull)
        covariance, log_determinant = _inverted(schur)
        rest_mean = _product(covariance, rest_pull)
        doubled += np.sum((rest_pull * rest_mean)[:, :, 0] + np.log(rest_prior), axis=1) - log_determinant
        if not with_sites:
            return Solution(doubled / 2, np.empty(0), np.empty(0))
        crossed = _product(gain, covariance)
        first_variance = first_variance + np.sum(crossed * gain, axis=2, keepdims=True)
        means = scattered(self._first, first_mean - _product(gain, rest_mean)) + scattered(self._rest, rest_mean)
        variances = scattered(self._diagonal, first_variance) + scattered(self._dense, covariance)
        return Solution(doubled / 2, means, variances - 2 * scattered(self._across, crossed))

    def _placed(self, terms: list[Term]) -> tuple[list[np.ndarray], np.ndarray]:
        """Each site's place among its block's effects, by term; and which SD belongs to each place in each block."""
        used, places = np.zeros(self._blocks, int), []
        for term in terms:
            block = np.zeros(term.level.max() + 1, int)
            block[term.level] = self._block
            counts = np.bincount(block, minlength=self._blocks)
            rank = np.argsort(np.argsort(block, kind="stable")) - (np.cumsum(counts) - counts)[block]
            places.append((used[block] + rank)[term.level])
            used += counts
        spreads = np.full((used.max(), self._blocks), -1)
        for term, place in zip(terms, places, strict=True):
            spreads[place, self._block] = term.spread
        return places, spreads

    def _adding(self, size: int, entries: list[tuple[np.ndarray, np.ndarray]]) -> sparse.csr_array:
        """The matrix that adds the sites' values, times a multiplier, to their places in their blocks."""
        shape, sites = (size * self._blocks, len(self._block)), np.arange(len(self._block))
        parts = (sparse.csr_array((z, (at * self._blocks + self._block, sites)), shape) for at, z in entries)
        return sum(parts, sparse.csr_array(shape))


def _product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """BLAS is quick for one large block and slow for many tiny ones."""
    if left.shape[-1] == 1:
        return (left[..., 0] @ right[..., 0])[..., None]
    return np.einsum("dikb,dkjb->dijb", left, right)


def _inverted(matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With the log determinants."""
    if matrices.shape[1] == 1:
        return 1 / matrices, np.log(matrices[:, 0, 0])
    stacked = np.moveaxis(matrices, -1, 1) * (1 + 1e-12 * np.eye(matrices.shape[1]))
    sign, log_determinant = np.linalg.slogdet(stacked)
    stacked[~(sign > 0)] = np.eye(matrices.shape[1])  # rounding, at a point far from any mode
    return np.moveaxis(np.linalg.inv(stacked), 1, -1), np.where(sign > 0, log_determinant, np.nan)
