"""The marginal likelihood by optimal bridge sampling (Meng and Wong 1996), from the draws of NUTS."""

import numpy as np
from scipy.special import expit

from bayesbrief.inference.weights import log_sum_exp


def bridge(posterior: np.ndarray, log_weights: np.ndarray, proposal: np.ndarray) -> tuple[float, float]:
    """The log marginal likelihood and its standard error.

    `posterior` and `proposal` hold log(target / proposal density) at draws from each, as blocks x
    draws; `log_weights` weighs the posterior draws. The scatter of the blocks' own estimates
    gives the error, which stays honest for Markov chains and for Sobol points alike.
    """
    (pooled,) = _iterate(posterior.reshape(1, -1), log_weights.reshape(1, -1), proposal.reshape(1, -1))
    replicates = _iterate(posterior, log_weights, proposal)
    return float(pooled), float(np.std(replicates, ddof=1) / np.sqrt(len(replicates)))


def _iterate(posterior: np.ndarray, log_weights: np.ndarray, proposal: np.ndarray) -> np.ndarray:
    weights = np.exp(log_weights - log_sum_exp(log_weights, axis=1)[:, None])
    log_odds = -np.log(np.sum(weights**2, axis=1) * proposal.shape[1])  # effective posterior per proposal draw
    log_ml = log_sum_exp(proposal, axis=1) - np.log(proposal.shape[1])
    for _ in range(500):
        pivot = (log_ml - log_odds)[:, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = expit(proposal - pivot).mean(axis=1) / np.sum(weights * expit(pivot - posterior), axis=1)
            change = np.log(ratio) - log_odds
        log_ml = log_ml + change
        if not (np.abs(change) > 1e-7).any():
            break
    return log_ml
