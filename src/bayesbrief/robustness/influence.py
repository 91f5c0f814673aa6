"""The evidence without the observations that push the estimate furthest from zero."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.reweighted import reweighted
from bayesbrief.families.lending import with_others
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.integrated import IntegratedFunction
from bayesbrief.inference.weights import normalised
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.ensemble import Member
from bayesbrief.results.fit import Evidence, Variant
from bayesbrief.robustness.refit import refit
from bayesbrief.robustness.reweighting import with_each_member

LEFT_OUT = (1, 3)
DRAWS = 1024
ROWS_PER_ONE_LEFT_OUT = 4
MOST_CLUSTERS = 1000


def without_influential(comparison: Comparison, locate: Callable[[int], str], engine: Engine) -> list[Variant]:
    sample, models = comparison.setup.sample, comparison.estimating.models
    if sample.clusters is not None and not comparison.is_direct:
        return _without_one_cluster(comparison, locate, engine)
    variants = []
    cells = _most_influential(comparison, max(LEFT_OUT))
    positions = _nearest_rows(sample, models, cells)
    rows = [locate(sample.row[position]) for position in positions]

    def without(count: int) -> Evidence | None:
        if comparison.is_direct:  # reweighting the models' draws would leave the estimate as it was
            return refit(comparison.setup.on(sample.without_one_each(positions[:count])), engine)
        return _without(comparison, cells[:count], engine).sound_evidence()

    for count in LEFT_OUT:
        has_enough = sample.sizes.min() >= count + 2 and sample.sizes.sum() >= ROWS_PER_ONE_LEFT_OUT * count
        if has_enough and (evidence := without(count)):
            named = list(dict.fromkeys(rows[:count]))
            variants.append(Variant(change="without_rows", count=count, rows=named, evidence=evidence))
    return variants


def _without_one_cluster(comparison: Comparison, locate: Callable[[int], str], engine: Engine) -> list[Variant]:
    """The cluster is named by its first row, since its label may identify someone."""
    sample = with_others(comparison.setup).sample
    assert sample.cluster is not None
    function = comparison.estimating.best.candidate.target.function
    assert isinstance(function, IntegratedFunction)
    if not ROWS_PER_ONE_LEFT_OUT <= function.hierarchy.copies.sum() <= MOST_CLUSTERS:
        return []
    cells = _most_influential(comparison, 1)
    is_own = sample.cluster == function.hierarchy.codes[cells[0]]
    if not sample.take(~is_own).sizes.all():
        return []
    evidence, rows = _without(comparison, cells, engine).sound_evidence(), [locate(sample.row[is_own].min())]
    return [Variant(change="without_cluster", count=1, rows=rows, evidence=evidence)] if evidence else []


def _most_influential(comparison: Comparison, count: int) -> np.ndarray:
    """Leaving a row out moves a posterior mean by about minus its covariance with that row's log-likelihood."""
    member, units = comparison.estimating.best, comparison.estimating.models.units
    target = member.candidate.target
    points, log_weights = member.fit.leading(target.affordable(DRAWS))
    matters = log_weights > log_weights.max() - 20
    points, weights = points[matters], normalised(log_weights[matters])
    difference = units.difference(target.quantities(points))
    centre = weights @ difference
    deviations, pull, done = np.sign(centre) * weights * (difference - centre), np.zeros(len(target.weights)), 0
    for _, pointwise in target.batches(points):
        pull += deviations[done : done + len(pointwise)] @ pointwise
        done += len(pointwise)
    observations = target.weights / comparison.power_of(comparison.estimating.models) + 1e-9
    if comparison.setup.sample.clusters is None:  # a row that is only lent is none that the reader was shown
        observations *= comparison.estimating.models.group < comparison.setup.sample.group_count
    cells = np.argsort(np.where(observations >= 1, -pull, np.inf))[:count]
    return np.repeat(cells, observations[cells].clip(max=count).astype(int))[:count]


def _without(comparison: Comparison, cells: np.ndarray, engine: Engine) -> Comparison:
    source = comparison.estimating.models

    def change(member: Member, models: ModelSet) -> Member:
        old, own, power = member.candidate.target, cells, comparison.power_of(models)
        if comparison.setup.sample.clusters is None and not np.array_equal(models.y, source.y):
            distance = np.abs(models.y - source.y[cells, None])
            own = np.where((models.group == source.group[cells, None]) & (old.weights > 0), distance, np.inf).argmin(
                axis=1
            )
        weights = (old.weights - power * np.bincount(own, minlength=len(old.weights))).clip(0)

        def log_ratio(points: np.ndarray) -> np.ndarray:
            return -power * np.concatenate([pointwise[:, own].sum(axis=1) for _, pointwise in old.batches(points)])

        return reweighted(member, replace(old, weights=weights), log_ratio, old.affordable(DRAWS), engine)

    return with_each_member(comparison, change)


def _nearest_rows(sample: Observations, models: ModelSet, cells: np.ndarray) -> list[int]:
    remaining, positions = sample.weight.copy(), []
    for cell in cells:
        distance = np.abs(sample.y - models.y[cell]) / (sample.robust_sd or 1)
        if sample.x is not None and models.x is not None:
            distance += np.abs(sample.x - models.x[cell]) / sample.x.std()
        data = models.candidates[0].target.data
        for role in sample.response.keys() & data.keys():
            distance += np.abs(sample.response[role] - data[role].ravel()[cell]) / (sample.response[role].std() or 1)
        positions.append(
            int(np.where((sample.group == models.group[cell]) & (remaining > 0), distance, np.inf).argmin())
        )
        remaining[positions[-1]] -= 1
    return positions
