"""Does the model fit? Predictive checks, and how the data moved the prior."""

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.prior_draws import prior_difference, simulate_prior
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.predictive import dependencies, simulate
from bayesbrief.inference.weights import normalised, resample
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.records import Record

RANGE_PROBABILITIES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
CURVE_POINTS = 121


def fit_checks(comparison: Comparison, engine: Engine) -> Record:
    best = comparison.ensemble.having(means="separate")
    candidate = best.best.candidate
    parents = dependencies(candidate.target.function.model)
    (observed,) = parents.keys() - candidate.target.function.parameters.keys()
    nodes = [
        {"name": name, "label": candidate.priors[name][0], "prior": candidate.priors[name][1], "parents": parents[name]}
        for name in parents
        if name in candidate.priors and name != observed
    ]
    return {
        "model": candidate.name,
        "predictive": _predictive_ranges(best, comparison.sample, engine),
        "updating": _updating(comparison.estimating, engine),
        "diagram": {"parameters": nodes, "likelihood": candidate.likelihood, "parents": parents[observed]},
    }


def _predictive_ranges(ensemble: Ensemble, sample: Observations, engine: Engine) -> list[Record]:
    """Per group, quantiles of single values; for yes-or-no outcomes, of the rate in a study of this size."""
    member, models, rng = ensemble.best, ensemble.models, np.random.default_rng(engine.seed)
    target, is_rate = member.candidate.target, sample.kind == "binary"
    count, what = (
        int(np.clip(2500 // len(target.weights), 200 if is_rate else 20, 200)),
        "expected" if is_rate else "replicate",
    )
    simulated = {
        "prior": simulate_prior(member, what, count, engine),
        "posterior": simulate(
            target, member.fit.points[resample(member.fit.log_weights, count, rng)], what, engine.seed
        ),
    }
    ranges = []
    for index, tally in enumerate(sample.tallies):
        weights = target.weights * (models.group == index)
        observed = np.full(len(RANGE_PROBABILITIES), tally.mean) if is_rate else tally.quantile(RANGE_PROBABILITIES)
        row = {"label": sample.labels[index] if sample.design == "groups" else None, "observed": observed}
        for name, values in simulated.items():
            if not is_rate:
                values = models.units.centre + models.units.scale * values
                if sample.step:
                    values = tally.mode + sample.step * np.round((values - tally.mode) / sample.step)
                pooled = Tally.of(values.ravel(), np.tile(weights, count))
            elif sample.design == "paired":
                pooled = Tally.of(
                    rng.normal(values @ weights / tally.n - 1, np.nan_to_num(tally.sd) / np.sqrt(tally.n))
                )
            else:
                pooled = Tally.of(rng.binomial(round(tally.n), (values @ weights / tally.n).clip(0, 1)) / tally.n)
            row[name] = pooled.quantile(RANGE_PROBABILITIES)
        ranges.append(row)
    return ranges


def _updating(estimating: Ensemble, engine: Engine) -> Record:
    """Prior, likelihood and posterior of the difference on one axis. The likelihood is posterior over prior."""
    posterior = estimating.posterior(estimating.models.units.difference)
    curve = posterior.curve()
    prior = _conditional_prior(estimating) if estimating.models.prior_p_higher is not None else None
    prior = prior or prior_difference(estimating, engine).curve()
    # Beyond the prior draws its density is unknown; holding it level there leaves the posterior's own shape.
    likelihood = curve["height"] / np.interp(curve["x"], prior["x"], prior["height"]).clip(1e-300)
    likelihood /= likelihood.sum() if curve["is_discrete"] else np.trapezoid(likelihood, curve["x"])
    return {"prior": prior, "likelihood": curve | {"height": likelihood}, "posterior": curve}


def _conditional_prior(estimating: Ensemble) -> Record:
    """The prior density of the difference, with the other parameters at their posterior means."""
    target, fit = estimating.best.candidate.target, estimating.best.fit
    column = target.function.parameters["effect"].columns.start
    weights = normalised(fit.log_weights)
    effect = Posterior.of(fit.points[:, column], weights)
    reach = 6 * effect.normal_sd
    points = np.tile(weights @ fit.points, (CURVE_POINTS, 1))
    points[:, column] = np.linspace(
        min(effect.median - reach, -reach / 2), max(effect.median + reach, reach / 2), CURVE_POINTS
    )
    x = estimating.models.units.difference(target.quantities(points))
    density = np.exp(target.function.prior_terms(points, target.data)["effect"])
    # Rates level off at 0 and 1, where the change of variable would pile up the density.
    stretch = np.gradient(x, points[:, column])
    shown = stretch > 0.05 * stretch.max()
    return {"x": x[shown], "height": density[shown] / stretch[shown], "is_discrete": False}
