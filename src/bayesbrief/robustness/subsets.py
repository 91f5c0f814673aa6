"""The evidence at earlier points in time, and within segments."""

import numpy as np

from bayesbrief.data.tally import Tally
from bayesbrief.data.timeline import as_day, read_order
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.records import Record
from bayesbrief.robustness.refit import refit
from bayesbrief.stages.prepare import Prepared, screen_values

LOOKS = 8


def earlier_looks(
    comparison: Comparison, prepared: Prepared, lead: int, order_is_dates: bool, engine: Engine
) -> list[Record]:
    """Rows with the same time enter together, and rows without a time only at the last look."""
    sample = comparison.sample
    if sample.order is None or np.isnan(sample.order).all():
        return []
    times = Tally.of(sample.order[~np.isnan(sample.order)], sample.weight[~np.isnan(sample.order)])
    if prepared.totals_until:
        every = read_order(prepared.table, str(comparison.analysis.order_by), "order_by")
        times = Tally.of(np.unique(every[~np.isnan(every)]))
    ends = np.unique(times.values[np.searchsorted(np.cumsum(times.counts), np.arange(1, LOOKS + 1) / LOOKS * times.n)])
    looks = []
    for end in ends:
        is_last = end == ends[-1]
        so_far = sample if is_last else sample.take(sample.order <= end)
        if prepared.totals_until and not is_last:
            if not (totals := prepared.totals_until(end)):
                continue
            so_far = totals.against_baseline(lead + 1)
        if evidence := comparison.evidence() if is_last else refit(so_far, comparison.analysis, engine):
            looks.append(
                {"n": int(so_far.weight.sum()), "until": as_day(end) if order_is_dates else None, "evidence": evidence}
            )
    return looks


def by_segment(comparison: Comparison, labels: list[str], engine: Engine) -> list[Record]:
    sample, analysis, segments = comparison.sample, comparison.analysis, []
    if sample.segment is None:
        return []
    # A segment is judged on the overall estimand, but its own ties and typos can differ from the whole's.
    focused = analysis.model_copy(update={"focus": "average" if comparison.is_about_average else "typical"})
    for index in np.unique(sample.segment):
        part, evidence = sample.take(sample.segment == index), None
        if part.sizes.all():
            checked = screen_values(part, focused)[0]
            if checked.heavy_tails or comparison.is_about_average:
                evidence = refit(checked, focused, engine)
        label = labels[index] if index >= 0 else "(blank)"
        segments.append({"label": label, "n": int(part.weight.sum()), "evidence": evidence})
    return segments
