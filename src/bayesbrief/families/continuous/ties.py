"""Tied values, on which a Student-t scale would collapse: round the likelihood, or leave the t models out."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.alarm import Alarm
from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.designs.pilot import MOST_ROWS

ON_GRID = 0.9  # a few stray values do not undo a rating scale
COARSE = 3  # a grid is coarse when values typically lie within this many steps of the commonest one
PILE = 0.3
END_PILE, MOST_RATINGS = 0.4, 11


def handle_ties(sample: Observations, analysis: Analysis) -> tuple[Observations, list[Alarm]]:
    if sample.kind != "continuous":
        return sample, []
    if analysis.models:
        return _check_own_models(sample, analysis)
    rounding = analysis.rounding
    if sample.heavy_tails and is_mostly_zero(sample):
        note = (
            "Most values are zero, so a typical value says little. The answer is about the average, the models that "
            "allow for outliers are left out, and the share of non-zero values is given too."
        )
        return replace(sample, heavy_tails=False), [Alarm("mostly_zero", note, "note"), *_constant_groups(sample)]
    grid = coarse_step(sample.tallies)
    step = grid if rounding == "auto" else None if rounding == "none" else rounding
    alarms = _constant_groups(sample)
    # Rounding to a step much finer than the data's own does not stop the collapse.
    is_protected = step is not None and step >= min(0.9 * (grid or np.inf), sample.robust_sd / COARSE)
    found = None
    if not is_protected and (pile := _pile(sample.tallies, share=0.5 if grid else PILE)):
        found = f"Many values are exactly {pile.mode:g}"
    elif not is_protected and _is_often_unchanged(sample):
        found = "Many values changed by exactly the same amount"
    elif grid and analysis.focus != "typical" and (end := _piled_end(sample.tallies)) is not None:
        found = f"Many values sit at {end:g}, the end of the scale"
    if found and sample.heavy_tails:
        note = (
            f"{found}, which would mislead the models that allow for outliers. They are left out, and the answer is "
            "about the average."
        )
        return replace(sample, step=step, heavy_tails=False), [Alarm("tied_values", note, "note"), *alarms]
    return replace(sample, step=step), alarms


def is_mostly_zero(sample: Observations) -> bool:
    amounts = sample.design != "paired" and min(tally.values[0] for tally in sample.tallies) == 0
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


def working_step(sample: Observations) -> float | None:
    """A constant group's scale would shrink without end, so it counts as known to the others' standard error."""
    errors = [tally.sd / np.sqrt(tally.n) for tally in sample.tallies if len(tally.values) > 1]
    if sample.step or len(errors) in (0, len(sample.tallies)):
        return sample.step
    return float(2 * min(errors))


def _check_own_models(sample: Observations, analysis: Analysis) -> tuple[Observations, list[Alarm]]:
    """The analyst's likelihoods are used as written, so a collapse can only be reported."""
    alarms, is_piled = _constant_groups(sample), bool(_pile(sample.tallies, share=0.5))
    t_model = next((name for name, model in analysis.models.items() if model.family == "t"), None)
    if t_model and is_piled:
        message = (
            f"Most of a group sits on one value, where the t model '{t_model}' collapses. Remove it, or use the "
            "built-in models, which allow for rounding."
        )
        alarms.append(Alarm("tie_spike", message, "withhold"))
    elif t_model and max(tally.counts.max() for tally in sample.tallies) >= 4:
        message = (
            "Many values are tied. A model that allows for outliers could pile all its weight on one of them; the "
            "results describe its ordinary fit, as the textbooks' do."
        )
        alarms.append(Alarm("tie_spike", message, "note"))
    return replace(sample, heavy_tails=not is_piled), alarms


def _distances_from_mode(tally: Tally) -> Tally:
    others = tally.values != tally.mode
    return Tally.of(np.abs(tally.values[others] - tally.mode), tally.counts[others])


def _pile(tallies: list[Tally], share: float) -> Tally | None:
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
    return any(each.sizes.all() and _pile(each.tallies, PILE) for each in changes)


def _constant_groups(sample: Observations) -> list[Alarm]:
    return [
        Alarm(
            "constant_group",
            f"Every value in '{label}' is {tally.values[0]:g}. Check that this is real; if it is a fixed standard "
            "and not a measurement, compare the other group with it by setting `target`.",
        )
        for label, tally in zip(sample.labels, sample.tallies, strict=False)
        if len(tally.values) == 1 and tally.n > 3
    ]
