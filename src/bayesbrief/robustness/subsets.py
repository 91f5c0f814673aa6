"""The evidence at earlier points in time, and within segments."""

from collections.abc import Callable

import numpy as np

from bayesbrief.checks.extremes import set_aside_absurd
from bayesbrief.data.tally import Tally
from bayesbrief.data.timeline import as_day
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.results.fit import Evidence, Look, Segment
from bayesbrief.robustness.refit import refit

LOOKS = 8


def earlier_looks(
    comparison: Comparison, times: Tally, until: Callable[[float], Setup | None], are_dates: bool, engine: Engine
) -> list[Look]:
    """Rows with the same time enter together, and rows without a time only at the last look."""
    shares = np.arange(1, LOOKS + 1) / LOOKS
    ends = np.unique(times.values[np.searchsorted(np.cumsum(times.counts), shares * times.n)])
    looks = []
    for end in ends:
        is_last = end == ends[-1]
        if not (so_far := comparison.setup if is_last else until(end)):
            continue
        if evidence := comparison.sound_evidence() if is_last else refit(so_far, engine):
            n = int(so_far.sample.weight.sum())
            looks.append(Look(n=n, until=as_day(end) if are_dates else None, evidence=evidence))
    return looks


def by_segment(comparison: Comparison, labels: list[str], engine: Engine) -> list[Segment]:
    sample, segments = comparison.setup.sample, []
    if sample.segment is None:
        return []
    focus = comparison.setup.options.focus or "typical"
    focused = comparison.setup.with_focus("average" if comparison.is_about_average else focus)
    for index in np.unique(sample.segment):
        part = sample.take(sample.segment == index)
        evidence = _segment_evidence(focused.on(part), engine) if part.sizes.all() else None
        segments.append(
            Segment(label=labels[index] if index >= 0 else None, n=int(part.weight.sum()), evidence=evidence)
        )
    return segments


def _segment_evidence(setup: Setup, engine: Engine) -> Evidence | None:
    """A segment is judged on the overall estimand, but its own ties and typos can differ from the whole's."""
    sample, _ = set_aside_absurd(setup.sample, setup.family.working(setup.sample)[0], str)
    own, _ = setup.family.choose(setup.on(sample))
    own, _ = setup.family.reconsider(own)
    can_answer = own.choice.likelihoods == setup.family.likelihoods or setup.options.focus == "average"
    return refit(own, engine) if can_answer else None
