"""Rows simulated from one of the analyst's fitted models, set against the real ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from bayesbrief.data.tally import Tally
from bayesbrief.designs.lack_of_fit import LackOfFit, spline_knots
from bayesbrief.inference.expected import expected_values
from bayesbrief.inference.predictive import simulate
from bayesbrief.inference.weights import resample
from bayesbrief.models.ensemble import Member
from bayesbrief.results.residuals import ResidualPlot
from bayesbrief.robustness.bends import BEND_P, stands_out
from bayesbrief.robustness.fit_pictures import scatter

if TYPE_CHECKING:
    from bayesbrief.models.custom_draft import Draft

DRAWS, DRAWS_AT_ONCE = 400, 50
MOST_CELLS, MOST_CLUSTER_COLUMNS = 5000, 500
FINE_KNOTS = np.linspace(0.02, 0.98, 10)
CENTRAL = (0.05, 0.95)


@dataclass(frozen=True, eq=False)
class Replicates:
    """Events out of trials are shares here, and ordered answers are their places on the scale."""

    draft: Draft
    cells: np.ndarray  # those looked at: all, or a random few thousand
    y: np.ndarray
    weights: np.ndarray
    simulated: np.ndarray  # draws x cells
    expected: np.ndarray
    expected_without: np.ndarray  # had that observation been left out
    ranks_without: np.ndarray  # likewise, among the replicates

    @classmethod
    def of(cls, member: Member, draft: Draft, seed: int) -> Self:
        target, rows, rng = member.candidate.target, draft.rows, np.random.default_rng(seed)
        cells = np.sort(rng.permutation(len(rows.y))[:MOST_CELLS])
        points = member.fit.points[resample(member.fit.log_weights, DRAWS, rng)]
        batches, trials = np.split(points, DRAWS // DRAWS_AT_ONCE), rows.trials[cells]
        simulated = np.vstack(
            [simulate(target, each, "replicate", seed + i)[:, cells] for i, each in enumerate(batches)]
        )
        centres = np.vstack([expected_values(target, each)[:, cells] for each in batches])
        centres = np.where(np.isfinite(centres), centres, np.median(simulated, axis=0))  # a t model may have no mean
        log_lik = np.vstack([pointwise[:, cells] for _, pointwise in target.batches(points)])
        ratios = np.exp(log_lik.min(axis=0) - log_lik)
        ratios = ratios.clip(max=np.sqrt(DRAWS) * ratios.mean(axis=0))  # truncated, as by Ionides (2008)
        y = (np.searchsorted(rows.answers, rows.y) if draft.thresholds else rows.y)[cells]
        return cls(
            draft,
            cells,
            y / trials,
            rows.weights[cells],
            simulated / trials,
            expected=centres.mean(axis=0) / trials,
            expected_without=np.average(centres, axis=0, weights=ratios) / trials,
            ranks_without=np.average(simulated < y, axis=0, weights=ratios),
        )

    @cached_property
    def columns(self) -> dict[str, np.ndarray]:
        """By name, the numeric columns of any of the models."""
        rows = self.draft.rows
        _, *named = rows.aliases.by_column.items()
        return {
            name: rows.frame[alias].to_numpy(float)[self.cells]
            for name, alias in named
            if pd.api.types.is_numeric_dtype(rows.frame[alias])
        }

    @cached_property
    def axes(self) -> dict[str | None, np.ndarray]:
        """What the errors are set against: each column and, as None, predictions that no one column gives."""
        used = self.draft.spec.columns
        named: list[tuple[str | None, np.ndarray]] = list(self.columns.items())
        has_own_axis = len(used) > 1 or not self.columns.keys() >= set(used)
        return dict([*named, (None, self.expected)] if has_own_axis else named)

    @property
    def typical_miss(self) -> float:
        return float(np.average(np.abs(self.y - self.expected_without), weights=self.weights))

    @property
    def coverage(self) -> float:
        low, high = map(self._share_below, CENTRAL)
        return high - low

    @property
    def shape_gap(self) -> float:
        """Kolmogorov's distance between the ranks and an even spread."""
        return max(abs(self._share_below(rank) - rank) for rank in np.linspace(*CENTRAL, 19))

    @property
    def shows_points(self) -> bool:
        """Single yeses and noes, or single answers, would show as no more than a few stripes."""
        return self.draft.spec.is_amount or self.draft.rows.has_totals

    @cached_property
    def residuals(self) -> list[ResidualPlot]:
        """Each observation's rank among its replicates has mean 1/2 under the model, whatever the family.

        A pattern is a parabola or a spline in the ranks, beyond what the model's own terms could take up. An uneven
        spread is a spline in their distances from 1/2, which ties would distort in whole numbers. Those ranks leave
        the observation out, since a flexible model passes close to the few at its ends.
        """
        ranks, own_terms = np.mean(self._ranks, axis=0) - 0.5, self._own_terms()
        level, has_ties = BEND_P / max(len(self.axes), 1), not self.draft.spec.is_density
        found = []
        for name, values in self.axes.items():
            coarse = _hats(values, spline_knots(values, self.weights))
            fine = _hats(values, Tally.of(values, self.weights).quantile(FINE_KNOTS))
            bends = [
                LackOfFit.test(ranks, self.weights, own_terms, curve) for curve in (_parabola(values), coarse, fine)
            ]
            spread = LackOfFit.test(np.abs(self.ranks_without - 0.5), self.weights, own_terms[:, :1], coarse)
            found.append(
                ResidualPlot(
                    column=name,
                    scatter=scatter(values, self.y - self.expected, self.weights, self.shows_points),
                    has_pattern=any(stands_out(test, level / len(bends)) for test in bends),
                    is_uneven=not has_ties and stands_out(spread, level),
                )
            )
        return found

    @cached_property
    def _ranks(self) -> tuple[np.ndarray, np.ndarray]:
        return np.mean(self.simulated < self.y, axis=0), np.mean(self.simulated <= self.y, axis=0)

    def _share_below(self, rank: float) -> float:
        """A value that ties with simulated ones counts in part (Czado, Gneiting and Held 2009)."""
        below, up_to = self._ranks
        shares = np.divide(rank - below, up_to - below, out=(below < rank).astype(float), where=up_to > below)
        return float(np.average(shares.clip(0, 1), weights=self.weights))

    def _own_terms(self) -> np.ndarray:
        columns = [np.ones((len(self.cells), 1))]
        for slot in self.draft.of_mean:
            if not slot.varies and not slot.is_offset:
                values = slot.values[self.cells]
                columns.append(values - values.mean(axis=0))
            elif slot.varies and slot.term.data.shape[1] <= MOST_CLUSTER_COLUMNS:
                columns.append(slot.term.data[self.cells].toarray())
        return np.hstack(columns)


def _parabola(values: np.ndarray) -> np.ndarray:
    """The commonest bend, which a test of its own finds in fewer rows. Far values are drawn in."""
    centred = values - np.median(values)
    drawn_in = centred.clip(*(1.5 * np.quantile(centred, CENTRAL)))
    return np.column_stack([drawn_in, drawn_in**2])


def _hats(values: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A linear spline with its straight line, which the model may lack."""
    knots = np.unique(knots)
    return np.column_stack([np.interp(values, knots, peak) for peak in np.eye(len(knots))])
