"""Whether each row of a series of counts holds the cases of the row before it, going by how alike their rates are."""

from dataclasses import dataclass

import numpy as np
from scipy import special

# A rate can vary from day to day by far more than sampling explains; the gap between groups seldom does.
DISPERSIONS = 2.0 ** np.arange(21)
LEVEL_PRIOR = special.log_softmax(-0.5 * np.log(DISPERSIONS))
GAP_PRIOR = special.log_softmax(-1.5 * np.log(DISPERSIONS))
STILL_CHANGING = 0.01  # cases counted earlier may convert later, even once no more are added
WHOLE_NUMBER_VARIANCE = 1 / (2 * np.pi)  # keeps the normal density of a count under 1


@dataclass(frozen=True)
class Series:
    """`sizes` and `sums` are times x series; `variances` is that of one case, for each series."""

    sizes: np.ndarray
    sums: np.ndarray
    variances: np.ndarray

    @classmethod
    def of_events(cls, trials: np.ndarray, events: np.ndarray) -> Series:
        rates = (events.sum(axis=0) / trials.sum(axis=0).clip(1)).clip(0, 1)
        return cls(trials, events, rates * (1 - rates))


def log_bf_nested(series: Series, are_groups: bool) -> float:
    """Running totals, whose increments are independent, against rows that are independent as they stand.

    Groups share their days, so they are recast as one pooled series and Helmert contrasts.
    """
    if not are_groups:
        return _log_bf(series, LEVEL_PRIOR)
    sizes, sums = series.sizes.cumsum(axis=1), series.sums.cumsum(axis=1)
    shares = series.sizes / sizes.clip(1)
    variances = np.full(sizes.shape[1], series.variances.mean())
    pooled = Series(sizes[:, -1:], sums[:, -1:], variances[-1:])
    gaps = Series((series.sizes * (1 - shares))[:, 1:], (series.sums - shares * sums)[:, 1:], variances[1:])
    return _log_bf(pooled, LEVEL_PRIOR) + _log_bf(gaps, GAP_PRIOR)


def _log_bf(series: Series, log_prior: np.ndarray) -> float:
    is_used = series.sizes.any(axis=0)
    sizes, sums, variances = series.sizes[:, is_used], series.sums[:, is_used], series.variances[is_used]
    new_sizes, new_sums = (np.diff(each, axis=0, prepend=0) for each in (sizes, sums))
    changing = np.abs(new_sizes) + STILL_CHANGING * (sizes - new_sizes)
    nested = _log_evidence(new_sizes, new_sums, variances * changing, log_prior)
    return nested - _log_evidence(sizes, sums, variances * sizes, log_prior)


def _log_evidence(sizes: np.ndarray, sums: np.ndarray, sampling: np.ndarray, log_prior: np.ndarray) -> float:
    """Normal approximation, with a flat prior on each series' rate and one dispersion for all."""
    by_dispersion = []
    for dispersion in DISPERSIONS:
        variances = dispersion * np.abs(sampling) + WHOLE_NUMBER_VARIANCE
        precisions = np.sum(sizes**2 / variances, axis=0)
        rates = np.sum(sizes * sums / variances, axis=0) / precisions
        misfit = np.sum((sums - rates * sizes) ** 2 / variances)
        by_dispersion.append(-(misfit + np.log(variances).sum() + np.log(precisions).sum()) / 2)
    return float(special.logsumexp(log_prior + by_dispersion))
