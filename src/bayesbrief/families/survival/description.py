"""Censored times in brief: summaries, ranks and curves."""

import numpy as np

from bayesbrief.data.description import describe_groups
from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.families.survival.horizon import last_well_seen
from bayesbrief.families.survival.kaplan_meier import SEEN, KaplanMeier, group_curves, restricted_means
from bayesbrief.results.data import Chart, GroupSummary, Series

GRID_STEPS = 60
FEWEST_IN_BAND = 5


def summarise(sample: Observations, horizon: float) -> list[GroupSummary]:
    """The mean and the median allow for censoring, and the mean stops at the horizon."""
    curves, means = group_curves(sample), restricted_means(sample, horizon)
    return [
        plain.changed(
            mean=mean,
            level=mean,
            sd=None,
            median=float(curve.quantile(0.5)),
            totals={"events": curve.events.n, "censored": curve.subjects.n - curve.events.n},
        )
        for plain, curve, (mean, _) in zip(describe_groups(sample), curves, means, strict=True)
    ]


def ranks_within_groups(sample: Observations) -> np.ndarray:
    """From 0 to 1. A censored subject ranks halfway among those who lasted longer."""
    ranks = np.empty(len(sample.y))
    for index in range(sample.group_count):
        rows = np.flatnonzero(sample.group == index)
        rows = rows[np.argsort(sample.y[rows])]
        survival = KaplanMeier.of(sample, sample.group == index).survival(sample.y[rows])
        scores = -np.where(sample.response[SEEN][rows] == 1, survival, survival / 2)
        # Ranked again, or a lone event among censored times would pass for an absurd value.
        tally = Tally.of(scores, sample.weight[rows])
        ranks[rows] = ((np.cumsum(tally.counts) - tally.counts / 2) / tally.n)[np.searchsorted(tally.values, scores)]
    return ranks


def curves_on_grid(sample: Observations, horizon: float) -> Chart:
    """One for each group, or for each third of the predictor, until few are left."""
    curves = dict(zip(sample.labels, group_curves(sample), strict=True)) if sample.x is None else _bands(sample)
    ends = {label: max(last_well_seen(curve), min(horizon, curve.known_until)) for label, curve in curves.items()}
    step = horizon / np.ceil(GRID_STEPS * horizon / max(horizon, *ends.values()))
    series = []
    for label, curve in curves.items():
        grid = step * np.arange(np.ceil(ends[label] / step - 1e-9) + 1)
        series.append(Series(label=label, x=grid.tolist(), y=curve.survival(grid * (1 + 1e-12)).tolist()))
    return Chart(series=series)


def _bands(sample: Observations) -> dict[str, KaplanMeier]:
    assert sample.x is not None
    xs = Tally.of(sample.x, sample.weight)
    count = np.clip(xs.n // FEWEST_IN_BAND, 1, 3)
    band_of_value = ((np.cumsum(xs.counts) - xs.counts / 2) / xs.n * count).astype(int)
    bands, band = np.unique(band_of_value), band_of_value[np.searchsorted(xs.values, sample.x)]
    names = (["any"], ["low", "high"], ["low", "middle", "high"])[len(bands) - 1]
    return {name: KaplanMeier.of(sample, band == each) for name, each in zip(names, bands, strict=True)}
