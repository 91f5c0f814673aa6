"""Whether each value exceeds the pooled percentile: a yes-or-no outcome whose rates differ if the percentiles do."""

from dataclasses import replace

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.families.binary import BINARY
from bayesbrief.families.family import Setup
from bayesbrief.families.percentile.bootstrap import GroupValues


def cut_at(tallies: list[Tally], probability: float) -> float:
    """The value with most nearly that share at or below it, so that ties fall on the more telling side."""
    pooled = Tally.of(np.concatenate([t.values for t in tallies]), np.concatenate([t.counts for t in tallies]))
    shares = np.cumsum(pooled.counts)[:-1] / pooled.n
    return float(pooled.values[np.abs(shares - probability).argmin() if len(shares) else 0])


def exceedance_table(groups: list[GroupValues], reference: float | None) -> np.ndarray:
    """Groups x (at or below the cut, above it), in independent rows. A target is its own cut."""
    cut = cut_at([group.tally for group in groups], groups[0].probability) if reference is None else reference
    counts = np.array([np.bincount(group.tally.values > cut, group.tally.counts, minlength=2) for group in groups])
    return counts * np.array([group.effective_size / group.tally.n for group in groups])[:, None]


def as_yes_or_no(setup: Setup, groups: list[GroupValues]) -> Setup:
    is_target = setup.design.relation == "target"
    table = exceedance_table(groups, setup.design.reference if is_target else None)
    group, is_above = np.nonzero(table)
    sample = Observations(
        setup.sample.labels,
        y=is_above.astype(float),
        weight=table[group, is_above],
        group=group,
        row=np.zeros(len(group), int),
        has_groups=setup.sample.has_groups,
    )
    design = replace(setup.design, reference=1 - groups[0].probability if is_target else 0.0)
    return replace(setup.under(BINARY, setup.options.prior), sample=sample, design=design)
