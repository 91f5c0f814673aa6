"""Tied values, on which a Student-t scale would collapse: round the likelihood, or leave the t models out."""

from dataclasses import replace

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.designs.pilot import MOST_ROWS
from bayesbrief.families.family import Chosen, Setup
from bayesbrief.results.finding import Finding

ON_GRID = 0.9  # a few stray values do not undo a rating scale
COARSE = 3  # a grid is coarse when values typically lie within this many steps of the commonest one
PILE = 0.3
END_PILE, MOST_RATINGS = 0.4, 11


def has_heavy_tails(setup: Setup) -> bool:
    return "student_t" in setup.choice.likelihoods


def handle_ties(setup: Setup) -> Chosen:
    sample, rounding, findings = setup.sample, setup.options.rounding, constant_groups(setup.sample)
    if has_heavy_tails(setup) and is_mostly_zero(sample):
        return setup.choosing(likelihoods=("normal",)), [Finding(code="mostly_zero", effect="note"), *findings]
    grid = coarse_step(sample.tallies)
    step = {"auto": grid, "none": None}[rounding] if isinstance(rounding, str) else rounding
    setup = setup.choosing(step=step)
    if has_heavy_tails(setup) and (tied := _misleading_ties(setup, grid)):
        return setup.choosing(likelihoods=("normal",)), [tied, *findings]
    return setup, findings


def _misleading_ties(setup: Setup, grid: float | None) -> Finding | None:
    sample, step = setup.sample, setup.choice.step
    # Rounding to a step much finer than the data's own does not stop the collapse.
    is_protected = step is not None and step >= min(0.9 * (grid or np.inf), sample.robust_sd / COARSE)
    if not is_protected and (piled := pile(sample.tallies, share=0.5 if grid else PILE)):
        return Finding(code="tied_values", effect="note", case="pile", facts={"value": piled.mode})
    if not is_protected and _is_often_unchanged(sample):
        return Finding(code="tied_values", effect="note", case="same_change")
    if grid and setup.options.focus != "typical" and (end := _piled_end(sample.tallies)) is not None:
        return Finding(code="tied_values", effect="note", case="end_of_scale", facts={"value": end})
    return None


def is_mostly_zero(sample: Observations) -> bool:
    amounts = sample.before is None and min(tally.values[0] for tally in sample.tallies) == 0
    return amounts and any(tally.share_at(0) >= 0.5 and tally.n >= 5 for tally in sample.tallies)


def coarse_step(tallies: list[Tally]) -> float | None:
    """The step of the grid that the values lie on, if it is coarse next to their spread."""
    if sum(len(tally.values) for tally in tallies) > 0.7 * sum(tally.n for tally in tallies):
        return None
    pooled = Tally.of(np.concatenate([t.values for t in tallies]), np.concatenate([t.counts for t in tallies]))
    varying = [_distances_from_mode(tally).median for tally in tallies if len(tally.values) > 1]
    if not varying:
        return None
    common = np.sort(pooled.values[np.argsort(-pooled.counts, kind="stable")[:12]])
    for step in sorted({*np.diff(common), *np.diff(common) / 2}, reverse=True):
        if COARSE * step >= 0.99 * min(varying) and _share_on_grid(pooled, step) >= ON_GRID:
            return float(f"{step:.6g}")
    return None


def _share_on_grid(tally: Tally, step: float) -> float:
    """Among values other than the commonest. A grid point holds one value, or a timeout would pass for a step."""
    steps = Tally.of(((tally.values - tally.mode) / step).round(9), tally.counts)
    points = steps.values.round()
    counts = steps.counts * ((np.abs(steps.values - points) < 0.05) & (points != 0))
    on_grid = np.maximum.reduceat(counts, np.unique(points, return_index=True)[1]).sum()
    return on_grid / max(steps.counts[steps.values != 0].sum(), 1)


def working_step(setup: Setup) -> float | None:
    """A constant group's scale would shrink without end, so it counts as known to the others' standard error."""
    sample = setup.sample
    errors = [tally.sd / np.sqrt(tally.n) for tally in sample.tallies if len(tally.values) > 1]
    if setup.choice.step or len(errors) in (0, len(sample.tallies)):
        return setup.choice.step
    return float(2 * min(errors))


def _distances_from_mode(tally: Tally) -> Tally:
    others = tally.values != tally.mode
    return Tally.of(np.abs(tally.values[others] - tally.mode), tally.counts[others])


def pile(tallies: list[Tally], share: float) -> Tally | None:
    largest = max(tallies, key=lambda tally: (tally.counts.max() - 1) / tally.n)
    is_improper = sum(2 * tally.counts.max() - 1 - tally.n for tally in tallies) >= 0 and largest.counts.max() > 1
    return largest if is_improper or largest.counts.max() >= max(4, share * largest.n) else None


def _piled_end(tallies: list[Tally]) -> float | None:
    """Ratings heaped at the top or bottom have a t centre that is neither their median nor their mean."""
    scale = np.unique(np.concatenate([tally.values[: MOST_RATINGS + 1] for tally in tallies]))
    ends = (scale[0], scale[-1]) if len(scale) <= MOST_RATINGS else ()
    return next((t.mode for t in tallies if t.mode in ends and t.share_at(t.mode) >= END_PILE and t.n >= 10), None)


def _is_often_unchanged(sample: Observations) -> bool:
    """Adjusting for an earlier measurement turns equal changes into tied residuals."""
    few = sample.thinned(MOST_ROWS)
    changes = (replace(few, y=((few.y - column) / (sample.robust_sd or 1)).round(9)) for column in few.predictors.T)
    return any(each.sizes.all() and pile(each.tallies, PILE) for each in changes)


def constant_groups(sample: Observations) -> list[Finding]:
    return [
        Finding(code="constant_group", facts={"label": label, "value": float(tally.values[0])})
        for label, tally in zip(sample.labels, sample.tallies, strict=False)
        if len(tally.values) == 1 and tally.n > 3
    ]
