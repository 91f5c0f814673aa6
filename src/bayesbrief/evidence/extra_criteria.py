"""Criteria that need refits, computed on request."""

from dataclasses import replace

import numpy as np

from bayesbrief.inference.engine import Engine
from bayesbrief.inference.weights import log_sum_exp, normalised
from bayesbrief.models.candidate import Candidate

FOLDS = 10
DRAWS = 4096


def wbic(candidate: Candidate, engine: Engine) -> float:
    """Watanabe (2013): minus the mean log-likelihood at temperature log n. It estimates minus the log evidence."""
    target = candidate.target
    tempered = replace(target, weights=target.weights / np.log(target.weights.sum()))
    if (fit := engine.fit(tempered, candidate.needs_nuts)).problem:
        return np.nan
    points, log_weights = fit.leading(2 * DRAWS)
    totals = np.concatenate([pointwise @ target.weights for _, pointwise in target.batches(points)])
    return float(-normalised(log_weights) @ totals)


def kfold(candidate: Candidate, engine: Engine) -> np.ndarray:
    """Per observed cell, the mean log predictive density of its observations when their fold is held out."""
    target = candidate.target
    held_out = _deal(target.weights, np.random.default_rng(engine.seed))
    total = np.zeros(len(target.weights))
    for fold in held_out[held_out.any(axis=1)]:
        if (fit := engine.fit(replace(target, weights=target.weights - fold), candidate.needs_nuts)).problem:
            return np.full(np.count_nonzero(target.weights), np.nan)
        points, log_weights = fit.leading(DRAWS)
        log_weights, done, sums = log_weights - log_sum_exp(log_weights), 0, []
        for _, pointwise in target.batches(points, at_least=64):
            sums.append(log_sum_exp(pointwise[:, fold > 0] + log_weights[done : done + len(pointwise), None]))
            done += len(pointwise)
        total[fold > 0] += fold[fold > 0] * log_sum_exp(np.array(sums))
    return total[target.weights > 0] / target.weights[target.weights > 0]


def _deal(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Folds x cells: the cells' observations dealt out in turn, in a random order of cells."""
    order = rng.permutation(len(weights))
    ends = np.append(0, np.cumsum(weights[order])) - np.arange(FOLDS)[:, None]
    dealt = np.diff(ends // FOLDS + np.clip(ends % FOLDS, 0, 1), axis=1)
    return dealt[:, np.argsort(order)]
