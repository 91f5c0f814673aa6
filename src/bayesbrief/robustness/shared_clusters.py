"""How far the estimates of segments that share clusters err together."""

import numpy as np
from scipy import sparse

from bayesbrief.checks.scores import Scores
from bayesbrief.data.codes import lies_within
from bayesbrief.designs.clusters.cells import values_if_constant
from bayesbrief.designs.compression import number_cells
from bayesbrief.families.family import Setup

HIGHEST = 0.98


def error_correlations(segments: list[Setup]) -> np.ndarray:
    """One correlation, times the overlap of each two segments' clusters. A few clusters could not support more.

    It comes from the clusters' summed scores. A positive one sharpens the test, so it loses one standard error.
    """
    independent = np.eye(len(segments))
    if segments[0].sample.clusters is None:
        return independent
    factors = np.vstack([each.sample.clusters for each in segments if each.sample.clusters is not None]).T
    segment = np.repeat(np.arange(len(segments)), [len(each.sample.y) for each in segments])
    outermost = [number_cells(codes) for i, codes in enumerate(factors) if not (i and lies_within(codes, factors[0]))]

    def by_cluster(values: np.ndarray) -> sparse.csr_array:
        return sparse.hstack([sparse.csr_array((values, (segment, codes))) for codes in outermost], format="csr")

    sizes = by_cluster(np.concatenate([each.sample.weight for each in segments]))
    overlap = _cosines(sizes) - independent
    if not overlap.max() > 1e-9:
        return independent
    seen = _cosines(by_cluster(np.concatenate([_scores(each) for each in segments])))
    correlation = float(np.sum(seen * overlap) / np.sum(overlap**2))
    if correlation > 0:
        shared = min(np.isnan(values_if_constant(segment, codes)).sum() for codes in outermost)
        doubt = 1 / np.sqrt(max(shared - 3, 0.1) * (len(segments) - 1))
        correlation = max(0.0, np.tanh(np.arctanh(min(correlation, HIGHEST)) - doubt))
    return independent + max(correlation, -HIGHEST / float(np.linalg.eigvalsh(overlap)[-1])) * overlap


def _scores(setup: Setup) -> np.ndarray:
    """What each observation adds to the error of the segment's estimate."""
    sample, link = setup.family.working(setup.sample)
    assert sample.clusters is not None
    scores = Scores.of(sample, link, [number_cells(codes) for codes in sample.clusters.T])
    if scores is None or not len(scores.terms):
        return np.zeros(len(sample.y))
    return scores.weight * scores.terms[0] * scores.residuals


def _cosines(rows: sparse.csr_array) -> np.ndarray:
    products = (rows @ rows.T).toarray()
    lengths = np.sqrt(np.diag(products)).clip(1e-150)
    return products / np.outer(lengths, lengths)
