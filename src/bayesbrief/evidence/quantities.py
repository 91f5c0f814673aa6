"""The posteriors reported beside the difference."""

import numpy as np

from bayesbrief.designs.design import Design
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.estimate import Estimate
from bayesbrief.inference.posterior import NEAR_ZERO, Posterior
from bayesbrief.inference.weights import normalised
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.fit import CoefficientRow, GroupLevel, Levels, StoredPosterior
from bayesbrief.results.models import GridMasses


def side_quantities(comparison: Comparison) -> dict[str, StoredPosterior]:
    """Posteriors by name, averaged over the models that the difference comes from."""
    ensemble, estimate, setup = comparison.estimating, comparison.estimate, comparison.setup
    units, centres = estimate.units, setup.design.centres()
    posteriors = {name: estimate.level(index) for name, index in centres.items()}
    if centres and setup.family.has_true_zero(setup) and estimate.level(0).quantile(NEAR_ZERO) > 0:
        posteriors["relative_difference"] = estimate.posterior(
            lambda drawn: units.difference(drawn) / units.levels(drawn)[:, 0]
        )
    of_family = setup.family.quantities(setup, ensemble.models.units, ensemble.best.quantities)
    posteriors |= {name: ensemble.posterior(quantity) for name, quantity in of_family.items()}
    with_nu = comparison.ensemble.only(lambda each: each.has_difference and "nu" in each.target.function.reported)
    if with_nu.members:
        posteriors["nu"] = with_nu.posterior(lambda drawn: drawn["nu"].reshape(len(drawn["nu"]), -1)[:, 0])
    return {name: posterior.stored() for name, posterior in posteriors.items()}


def quoted_levels(comparison: Comparison) -> Levels:
    """An adjusted difference is quoted against the baseline's adjusted level, since it can exceed the observed one."""
    setup, sample = comparison.setup, comparison.setup.sample
    statistic = setup.family.quoted_statistic(setup, comparison.estimand)
    is_adjusted = sample.is_adjusted or sample.has_further_columns or sample.clusters is not None
    if sample.has_groups and is_adjusted and not comparison.problem:
        estimate = comparison.estimate
        levels, weights = estimate.levels
        compared = setup.design.compared_levels(levels, estimate.units.x_shown)
        baseline, group = (Posterior.of(each, weights, estimate.is_discrete).median for each in compared.T[:2])
        return Levels(statistic=statistic, baseline=baseline, group=group, is_adjusted=True)
    observed = [getattr(group, "level" if statistic == "own" else statistic) for group in setup.family.summaries(setup)]
    return Levels(statistic=statistic, baseline=setup.design.baseline_level(observed), group=observed[-1])


def group_levels(estimate: Estimate, design: Design) -> list[GroupLevel]:
    """For each reported level: its posterior, and the chances that it is the highest and the lowest."""
    levels, weights = estimate.levels
    ranked = design.compared_levels(levels, estimate.units.x_shown)
    highest, lowest = (np.bincount(rank, weights, levels.shape[1]) for rank in (ranked.argmax(1), ranked.argmin(1)))
    is_discrete = estimate.is_discrete
    return [
        GroupLevel(posterior=Posterior.of(level, weights, is_discrete).stored(), p_highest=top, p_lowest=bottom)
        for level, top, bottom in zip(levels.T, highest, lowest, strict=True)
    ]


def coefficients(ensemble: Ensemble) -> list[CoefficientRow]:
    """Every parameter of the analyst's own models."""
    rows = []
    for member in ensemble.members:
        weights = normalised(member.fit.log_weights)
        for variable, coefficient in member.candidate.coefficients.items():
            entries = member.quantities[variable].reshape(len(weights), -1).T
            for label, draws in zip(coefficient.labels, entries, strict=True):
                mean = np.average(draws[weights > 0], weights=weights[weights > 0])
                sd = np.sqrt(np.average((draws[weights > 0] - mean) ** 2, weights=weights[weights > 0]))
                posterior = Posterior.of(draws, weights).stored()
                rows.append(
                    CoefficientRow(model=member.candidate.name, name=label, mean=mean, sd=sd, posterior=posterior)
                )
    order = [member.candidate.name for member in ensemble.members]
    return sorted(rows, key=lambda row: (order.index(row.model), row.name))


def grid_masses(ensemble: Ensemble) -> GridMasses:
    """Prior and posterior over the grid, with the baseline's rate by row."""
    rates, posterior = ensemble.draws(lambda q: q["level"])
    prior = np.concatenate(
        [np.full(len(m.fit.points), m.candidate.weight / len(m.fit.points)) for m in ensemble.members]
    )
    values, position = np.unique(rates, return_inverse=True)
    cell = position[:, 0] * len(values) + position[:, 1]
    before, after = (np.bincount(cell, mass).reshape(len(values), -1).tolist() for mass in (prior, posterior))
    return GridMasses(rates=values.tolist(), prior=before, posterior=after)
