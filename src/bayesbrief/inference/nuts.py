"""PyMC's NUTS, for models with many parameters and for those that fail the fast engine's checks."""

import warnings

import numpy as np
import pymc as pm
from arviz_stats.base import array_stats
from pymc.exceptions import SamplingError

from bayesbrief.inference.bridge import bridge
from bayesbrief.inference.failure import failure
from bayesbrief.inference.fit import Fit
from bayesbrief.inference.importance import FULL
from bayesbrief.inference.integrated import IntegratedFunction
from bayesbrief.inference.joint import joint_model
from bayesbrief.inference.mixture import Mixture
from bayesbrief.inference.target import Target
from bayesbrief.results.finding import Finding

CHAINS, TUNING, DRAWS = 4, 1000, 2048
BRIDGE_BLOCKS_PER_CHAIN, MOST_BRIDGE_CELLS = 4, 2_000_000
# Vehtari et al. (2021), Rank-normalization, folding, and localization
HIGHEST_R_HAT, LEAST_ESS = 1.01, 400
MOST_DIVERGENT_SHARE = 0.005


def sample_nuts(target: Target, starts: np.ndarray, seed: int) -> Fit:
    """Chains start at each of `starts` in turn, so R-hat exposes modes that they cannot cross between."""
    try:
        return _sampled(target, starts, seed)
    except SamplingError:  # the density is not finite beside a start
        return Fit("nuts", starts[:1], np.zeros(1), np.nan, np.inf, problem=failure("collapsed"))


def _sampled(target: Target, starts: np.ndarray, seed: int) -> Fit:
    count = max(CHAINS, len(starts))
    with _flat_model(target), warnings.catch_warnings(action="ignore"):
        trace = pm.sample(
            DRAWS,
            tune=TUNING,
            chains=count,
            cores=1,
            nuts_sampler="pymc",
            init="adapt_diag",
            initvals=[{"point": starts[chain % len(starts)]} for chain in range(count)],
            target_accept=0.95,
            random_seed=seed,
            quiet=True,
            compute_convergence_checks=False,
        )
    chains = trace.posterior["point"].to_numpy()
    axes = {"chain_axis": 0, "draw_axis": 1}
    with np.errstate(all="ignore"):
        diagnostics = {
            "draws": count * DRAWS,
            "effective_draws": float(array_stats.ess(chains, method="bulk", **axes).min()),
            "r_hat": float(array_stats.rhat(chains, method="rank", **axes).max()),
            "divergences": int(trace.sample_stats["diverging"].sum()),
        }
    points = chains.swapaxes(0, 1).reshape(count * DRAWS, -1)
    log_ml, error = _marginal_likelihood(target, chains, seed)
    return Fit("nuts", points, np.zeros(len(points)), log_ml, error, diagnostics, _problem(diagnostics))


def _flat_model(target: Target) -> pm.Model:
    """The target as one unconstrained vector, so that weights apply and draws match the fast engine's."""
    function = target.function
    if isinstance(function, IntegratedFunction):
        return joint_model(target, function)
    with pm.Model() as model:
        point = pm.Flat("point", shape=function.dimension)
        pm.Potential("log_density", function.graph(point, target.data, target.weights))
    return model


def _marginal_likelihood(target: Target, chains: np.ndarray, seed: int) -> tuple[float, float]:
    # Fitting the proposal to the draws that it is then bridged with would bias the estimate.
    training, kept = (half.reshape(-1, chains.shape[2]) for half in np.split(chains, 2, axis=1))
    spread = np.atleast_2d(np.cov(training.T)) + 1e-14 * np.eye(chains.shape[2])
    proposal = Mixture(np.ones(1), training.mean(axis=0)[None], spread[None])
    for point in training[:: len(training) // 3][:3]:  # further components let it follow a funnel
        proposal = proposal.with_component_at(point)
    proposal = proposal.refit(training, np.full(len(training), 1 / len(training)), steps=20)
    blocks = len(chains) * BRIDGE_BLOCKS_PER_CHAIN

    def ratios(points: np.ndarray) -> np.ndarray:
        return (target.log_density(points) - proposal.log_density(points)).reshape(blocks, -1)

    at_posterior = ratios(kept)
    for size in (1024, 4096, 16384):
        log_ml, error = bridge(
            at_posterior,
            np.zeros_like(at_posterior),
            ratios(np.vstack([proposal.draw(size, seed, block) for block in range(blocks)])),
        )
        if error <= FULL.log_ml_error or size * len(target.weights) > MOST_BRIDGE_CELLS:
            break
    return log_ml, error


def _problem(diagnostics: dict[str, float]) -> Finding | None:
    if not diagnostics["r_hat"] <= HIGHEST_R_HAT:
        return failure("r_hat", diagnostics["r_hat"])
    if diagnostics["effective_draws"] < LEAST_ESS:
        return failure("effective_draws", diagnostics["effective_draws"])
    if diagnostics["divergences"] > MOST_DIVERGENT_SHARE * diagnostics["draws"]:
        return failure("divergences", diagnostics["divergences"])
    return None
