"""The observations in brief, for the report's tables and its picture of the data."""

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally, robust_sd
from bayesbrief.records import Record

MOST_DOTS = 150
CONVENTIONAL_SDS, CONVENTIONAL_SHARE = 0.1, 0.05


def describe_groups(sample: Observations) -> list[Record]:
    return [
        {
            "label": label,
            "n": round(tally.n),
            "mean": tally.mean,
            "sd": tally.sd,
            "median": tally.median,
            "min": tally.values[0],
            "max": tally.values[-1],
            "share_non_zero": 1 - tally.share_at(0),
        }
        for label, tally in zip(sample.labels, sample.observed, strict=True)
    ]


def dots(sample: Observations) -> Record:
    """Every value of a small sample; evenly spaced ones of a large sample."""
    groups = []
    for tally in sample.observed:
        count = min(round(tally.n), MOST_DOTS)
        groups.append(
            tally.values[np.searchsorted(np.cumsum(tally.counts), (np.arange(count) + 0.5) / count * tally.n)]
        )
    first = sample.x if sample.x is not None else sample.before
    if first is None:
        return {"groups": groups, "pairs": None}
    second = sample.y if sample.before is None else sample.before + sample.y
    order = np.lexsort((second, first))
    chosen = order[np.linspace(0, len(order) - 1, min(len(order), 2 * MOST_DOTS)).round().astype(int)]
    return {"groups": groups, "pairs": np.column_stack([first[chosen], second[chosen]])}


def observed_levels(sample: Observations, use_medians: bool) -> Record:
    """The levels that page one quotes. On a rating scale medians hide the difference, so means stand in."""
    is_rating = sample.step is not None and sample.robust_sd < 1.4 * sample.step
    statistic = "median" if use_medians and not is_rating else "mean"
    levels = [getattr(tally, statistic) for tally in sample.observed]
    baseline = sample.target if sample.design == "one_sample" else levels[0]
    return {"statistic": statistic, "baseline": baseline, "group": levels[-1]}


def conventional_rope(sample: Observations) -> float:
    """Half the width of the band that is drawn, but never judged by, when the analyst sets no ROPE."""
    size = CONVENTIONAL_SDS * sample.robust_sd
    if sample.kind != "continuous":
        baseline = sample.observed[0]
        size = CONVENTIONAL_SHARE * (sample.target or baseline.mean or 0.5 / baseline.n)
    return size if sample.x is None else size / robust_sd([Tally.of(sample.x, sample.weight)])
