"""PyMC's NUTS, for models with many parameters and for those that fail the fast engine's checks."""

import itertools
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pymc as pm
from arviz_stats.base import array_stats
from pymc.exceptions import SamplingError
from pymc.step_methods.hmc.quadpotential import QuadPotentialFull

from bayesbrief import progress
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
# With the covariance known, only the step size is left to learn, and fewer draws are as many effective ones.
STEP_TUNING, FEWER_DRAWS = 100, 1536
BRIDGE_BLOCKS_PER_CHAIN, MOST_BRIDGE_CELLS = 4, 2_000_000
# Vehtari et al. (2021), Rank-normalization, folding, and localization
HIGHEST_R_HAT, LEAST_ESS = 1.01, 400
MOST_DIVERGENT_SHARE = 0.005


def sample_nuts(target: Target, starts: np.ndarray, seed: int, covariance: np.ndarray | None = None) -> Fit:
    """Chains start at each of `starts` in turn, so R-hat exposes modes that they cannot cross between.

    The `covariance` at a sole mode spares most of the tuning and allows longer steps. One divergence, or any other
    doubt, and the model is sampled again without it.
    """
    try:
        with _flat_model(target), warnings.catch_warnings(action="ignore"):
            if covariance is not None and not isinstance(target.function, IntegratedFunction):
                with suppress(np.linalg.LinAlgError):
                    step = pm.NUTS(potential=QuadPotentialFull(covariance), target_accept=0.8)
                    fit = _sampled(target, starts, seed, STEP_TUNING, FEWER_DRAWS, step=step)
                    if not (fit.problem or fit.diagnostics["divergences"]):
                        return fit
            return _sampled(target, starts, seed, TUNING, DRAWS, init="adapt_diag", target_accept=0.95)
    except SamplingError:  # the density is not finite beside a start
        return Fit("nuts", starts[:1], np.zeros(1), np.nan, np.inf, problem=failure("collapsed"))


def _sampled(target: Target, starts: np.ndarray, seed: int, tune: int, draws: int, **sampler: Any) -> Fit:
    count, done = max(CHAINS, len(starts)), itertools.count()
    with progress.stage("compiling") as tell:
        trace = pm.sample(
            draws,
            tune=tune,
            chains=count,
            cores=1,
            nuts_sampler="pymc",
            initvals=[{"point": starts[chain % len(starts)]} for chain in range(count)],
            random_seed=seed,
            quiet=True,
            compute_convergence_checks=False,
            callback=lambda **_: tell(f"NUTS {next(done) / (count * (tune + draws)):.0%} done"),
            **sampler,
        )
    chains = trace.posterior["point"].to_numpy()
    axes = {"chain_axis": 0, "draw_axis": 1}
    with np.errstate(all="ignore"):
        diagnostics = {
            "draws": count * draws,
            "effective_draws": float(array_stats.ess(chains, method="bulk", **axes).min()),
            "r_hat": float(array_stats.rhat(chains, method="rank", **axes).max()),
            "divergences": int(trace.sample_stats["diverging"].sum()),
        }
    points = chains.swapaxes(0, 1).reshape(count * draws, -1)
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
