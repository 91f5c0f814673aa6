"""Means, SDs and sizes in place of rows.

A Normal likelihood depends on the rows only through those three, so any stand-ins that share them give the very
posterior and evidence that the rows would. Nothing else about the stand-ins may be shown or checked.
"""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.binned import binned
from bayesbrief.data.description import dots
from bayesbrief.data.observations import Observations
from bayesbrief.data.outcome import Outcome
from bayesbrief.designs.arrange import Arranged
from bayesbrief.errors import InputError
from bayesbrief.families.continuous import CONVENTIONAL_SDS, Continuous
from bayesbrief.families.continuous.ties import constant_groups
from bayesbrief.families.family import Chosen, Family, Setup, Simulated, Simulations
from bayesbrief.models.candidate import ModelSet
from bayesbrief.results.base import OpenInterval
from bayesbrief.results.data import Binned, Dots, GroupSummary, Inferred
from bayesbrief.results.fit import Medians
from bayesbrief.results.models import PredictiveRange
from bayesbrief.sources.reading import Table

SLICE_EDGES = ndtr(np.array([-np.inf, *np.arange(-3, 3.1, 0.5), np.inf]))  # of a Normal curve, half an SD apart


class Summaries(Continuous):
    likelihoods = ("normal",)
    relations = frozenset({"groups", "target", "slope", "slopes"})
    picture = "summaries"
    voice = "summaries"
    may_be_mostly_zero = False
    is_variant = True
    has_single_values = False

    def is_asked_for(self, analysis: Analysis) -> bool:
        return analysis.sd is not None

    def asked_for_by(self, analysis: Analysis) -> str:
        return "`sd`"

    def read(self, table: Table, analysis: Analysis, earlier: Inferred | None) -> Outcome:
        column, sizes = str(analysis.sd), table.numbers(str(analysis.row_count), "row_count")
        sds = np.where(sizes <= 1, 0, table.numbers(column, "sd"))  # one value has no SD, and needs none
        if (negative := np.flatnonzero(sds < 0)).size:
            raise InputError(f"Column '{column}' (`sd`) is negative in {table.locate(negative[0])}; no SD can be.")
        return replace(super().read(table, analysis, earlier), response={"sd": (column, sds)})

    def for_layout(self, arranged: Arranged) -> tuple[Family, Observations]:
        return self, stand_ins(arranged.sample)

    def check_settings(self, setup: Setup) -> None:
        if setup.options.focus == "typical":
            raise InputError("Means and SDs do not show the typical case. Remove `focus`, or give the rows themselves.")
        if not isinstance(setup.options.rounding, str):
            raise InputError("`rounding` needs the rows themselves, not their means and SDs. Remove it.")
        super().check_settings(setup)

    def choose(self, setup: Setup) -> Chosen:
        return setup, constant_groups(setup.sample)

    def prior_free_interval(self, setup: Setup) -> OpenInterval | None:
        return (None, None) if constant_groups(setup.sample) else None

    def medians(self, setup: Setup) -> Medians | None:
        return None

    def summaries(self, setup: Setup) -> list[GroupSummary]:
        unknown = dict.fromkeys(("median", "min", "max", "share_non_zero"))
        return [group.changed(**unknown) for group in super().summaries(setup)]

    def has_true_zero(self, setup: Setup) -> bool:
        return bool(setup.sample.response["mean"].min() >= 0)

    def conventional_size(self, setup: Setup) -> float:
        tallies = setup.sample.tallies
        variance = np.average([tally.sd**2 for tally in tallies], weights=[tally.n - 1 for tally in tallies])
        return CONVENTIONAL_SDS * float(np.sqrt(variance))

    def pictured(self, setup: Setup) -> tuple[Dots, Binned]:
        """Along a predictor, the dots are the file's own means."""
        if setup.sample.x is None:
            return Dots(groups=[], pairs=None), Binned(boxes=None, bins=None)
        means = replace(setup.sample, y=setup.sample.response["mean"])
        return Dots(groups=[], pairs=sorted(set(dots(means).pairs or []))), binned(means)

    def predictive_ranges(
        self, setup: Setup, models: ModelSet, weights: np.ndarray, simulated: Simulations, rng: np.random.Generator
    ) -> list[PredictiveRange]:
        return []

    def simulate(self, shift: np.ndarray, rng: np.random.Generator) -> Simulated:
        """Each row sums up two values."""
        levels = 50 + 7 * shift
        values = rng.normal(levels, 10, (2, len(shift)))
        columns = {"y": values.mean(axis=0), "sd": values.std(axis=0, ddof=1), "size": np.full(len(shift), 2)}
        return Simulated(columns, {"sd": "sd", "row_count": "size"}, levels)


FAMILY = Summaries()


def stand_ins(rows: Observations) -> Observations:
    """For each row, a few values with whole-number weights that have its mean, SD and size, in a Normal shape."""
    sizes = rows.weight[:, None]
    edges = np.round(sizes * SLICE_EDGES)
    weights = np.diff(edges)
    scores = np.where(weights > 0, ndtri((edges[:, :-1] + weights / 2) / sizes), 0)
    scores -= np.sum(weights * scores, axis=1, keepdims=True) / sizes
    scores *= np.sqrt((sizes - 1) / np.sum(weights * scores**2, axis=1, keepdims=True).clip(1e-300))
    row, position = np.nonzero(weights)
    repeated = rows.take(row)
    y = repeated.y + repeated.response["sd"] * scores[row, position]
    return replace(repeated, y=y, weight=weights[row, position], response={"mean": repeated.y})
