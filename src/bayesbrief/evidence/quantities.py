"""The posteriors reported beside the difference."""

from collections.abc import Callable

import numpy as np

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.weights import normalised
from bayesbrief.models.candidate import Quantities
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.records import Record


def side_quantities(comparison: Comparison) -> Record:
    """Posteriors by name, averaged over the models that the difference comes from."""
    ensemble, sample = comparison.estimating, comparison.sample
    units, reported = ensemble.models.units, ensemble.best.quantities
    wanted: dict[str, Callable[[Quantities], np.ndarray]] = {}
    if sample.design == "groups":
        wanted["baseline_centre"] = lambda q: units.levels(q)[:, 0]
    if sample.design in ("groups", "one_sample"):
        wanted["group_centre"] = lambda q: units.levels(q)[:, 1]
        if has_true_zero(comparison) and ensemble.posterior(lambda q: units.levels(q)[:, 0]).quantile(0.005) > 0:
            wanted["relative_difference"] = lambda q: units.difference(q) / units.levels(q)[:, 0]
        if sample.kind == "binary":
            wanted["odds_ratio"] = lambda q: np.divide(*(q["level"] / (1 - q["level"])).T[::-1])
    if not comparison.analysis.models:
        if "effect" in reported and sample.fits_count_models:  # otherwise it is not the log ratio that counts use
            wanted["effect"] = lambda q: units.per_effect * q["effect"][:, 0]
        if "spread" in reported:
            wanted["group_spread"] = lambda q: units.scale * q["spread"][:, -1]
            wanted["effect_size"] = lambda q: q["effect"][:, 0] / np.sqrt(np.mean(q["spread"] ** 2, axis=1))
        if "spread" in reported and sample.design == "groups":
            wanted["baseline_spread"] = lambda q: units.scale * q["spread"][:, 0]
            wanted["spread_difference"] = lambda q: units.scale * (q["spread"][:, -1] - q["spread"][:, 0])
    posteriors = {name: ensemble.posterior(quantity) for name, quantity in wanted.items()}
    with_nu = comparison.ensemble.only(lambda each: each.has_difference and "nu" in each.target.function.reported)
    if with_nu.members:
        posteriors["nu"] = with_nu.posterior(lambda q: q["nu"].reshape(len(q["nu"]), -1)[:, 0])
    return {name: posterior.to_record() for name, posterior in posteriors.items()}


def has_true_zero(comparison: Comparison) -> bool:
    """Percentages mean nothing for an outcome that can be negative."""
    return min(tally.values[0] for tally in comparison.sample.observed) >= 0


def group_levels(ensemble: Ensemble) -> list[Record]:
    """For each reported level: its posterior, and the chances that it is the highest and the lowest."""
    levels, weights = ensemble.draws(ensemble.models.units.levels)
    highest, lowest = (np.bincount(rank, weights, levels.shape[1]) for rank in (levels.argmax(1), levels.argmin(1)))
    return [
        {
            "posterior": Posterior.of(level, weights, ensemble.best.fit.is_discrete).to_record(),
            "p_highest": top,
            "p_lowest": bottom,
        }
        for level, top, bottom in zip(levels.T, highest, lowest, strict=True)
    ]


def coefficients(ensemble: Ensemble) -> list[Record]:
    """Every parameter of the analyst's own models."""
    rows = []
    for member in ensemble.members:
        weights = normalised(member.fit.log_weights)
        for variable, coefficient in member.candidate.coefficients.items():
            entries = member.quantities[variable].reshape(len(weights), -1).T
            for label, draws in zip(coefficient.labels, entries, strict=True):
                mean = np.average(draws[weights > 0], weights=weights[weights > 0])
                sd = np.sqrt(np.average((draws[weights > 0] - mean) ** 2, weights=weights[weights > 0]))
                posterior = Posterior.of(draws, weights).to_record()
                rows.append(
                    {"model": member.candidate.name, "name": label, "mean": mean, "sd": sd, "posterior": posterior}
                )
    order = [member.candidate.name for member in ensemble.members]
    return sorted(rows, key=lambda row: (order.index(row["model"]), row["name"]))


def grid_masses(ensemble: Ensemble) -> Record:
    """Prior and posterior over the grid, with the baseline's rate by row."""
    rates, posterior = ensemble.draws(lambda q: q["level"])
    prior = np.concatenate(
        [np.full(len(m.fit.points), m.candidate.weight / len(m.fit.points)) for m in ensemble.members]
    )
    values, position = np.unique(rates, return_inverse=True)
    cell = position[:, 0] * len(values) + position[:, 1]
    masses = {"prior": prior, "posterior": posterior}
    return {"rates": values} | {name: np.bincount(cell, mass).reshape(len(values), -1) for name, mass in masses.items()}
