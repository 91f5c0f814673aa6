"""Does the model fit? Predictive checks, and how the data moved the prior."""

import numpy as np

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.prior_draws import prior_difference, simulate_prior
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.predictive import dependencies, simulate
from bayesbrief.inference.weights import normalised, resample
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.models import Curve, Diagram, FitChecks, Node, PredictiveRange, Updating
from bayesbrief.robustness.residuals import residual_plots

CURVE_POINTS = 121
MOST_DRAWS = 200


def fit_checks(comparison: Comparison, engine: Engine, predictor: str | None = None) -> FitChecks:
    best = comparison.ensemble.having(means="separate")
    candidate = best.best.candidate
    parents = dependencies(candidate.target.function.model)
    (observed,) = parents.keys() - candidate.target.function.parameters.keys()
    nodes = [
        Node(name=name, label=candidate.priors[name][0], prior=candidate.priors[name][1], parents=parents[name])
        for name in parents
        if name in candidate.priors and name != observed
    ]
    return FitChecks(
        model=candidate.name,
        predictive=_predictive_ranges(best, comparison.setup, engine),
        updating=_updating(comparison, engine),
        diagram=Diagram(parameters=nodes, likelihood=candidate.likelihood, parents=parents[observed]),
        residuals=residual_plots(comparison, predictor, engine.seed),
    )


def _predictive_ranges(ensemble: Ensemble, setup: Setup, engine: Engine) -> list[PredictiveRange]:
    member, models, rng = ensemble.best.by_row, ensemble.models, np.random.default_rng(engine.seed)
    target, family = member.candidate.target, setup.family
    # A replicate holds a value for every cell, so few are needed where there are many cells.
    count = MOST_DRAWS if family.predicts == "expected" else int(np.clip(2500 // len(target.weights), 20, MOST_DRAWS))
    points = member.fit.points[resample(member.fit.log_weights, count, rng)]
    simulated = (
        simulate_prior(member, family.predicts, count, engine),
        simulate(target, points, family.predicts, engine.seed),
    )
    return family.predictive_ranges(setup, models, target.weights, simulated, rng)


def _updating(comparison: Comparison, engine: Engine) -> Updating:
    """Prior, likelihood and posterior of the difference on one axis. The likelihood is posterior over prior."""
    estimating, posterior = comparison.estimating, comparison.estimate.difference.curve()
    if comparison.is_direct:  # the models' priors have no part in it
        flat = np.full(len(posterior.x), 1 / np.ptp(posterior.x).clip(1e-300))
        return Updating(prior=posterior.changed(height=flat.tolist()), likelihood=posterior, posterior=posterior)
    has_effect = estimating.models.prior_p_higher is not None
    prior = _conditional_prior(estimating) if has_effect else prior_difference(estimating, engine).curve()
    # Beyond the prior draws its density is unknown; holding it level there leaves the posterior's own shape.
    likelihood = posterior.height / np.interp(posterior.x, prior.x, prior.height).clip(1e-300)
    likelihood /= likelihood.sum() if posterior.is_discrete else np.trapezoid(likelihood, posterior.x)
    return Updating(prior=prior, likelihood=posterior.changed(height=likelihood.tolist()), posterior=posterior)


def _conditional_prior(estimating: Ensemble) -> Curve:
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
    return Curve(x=x[shown].tolist(), height=(density[shown] / stretch[shown]).tolist(), is_discrete=False)
