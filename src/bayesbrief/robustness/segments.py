"""The difference within each segment, and whether it depends on the segment."""

from dataclasses import dataclass, replace

import numpy as np

from bayesbrief.checks.extremes import set_aside_absurd
from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.designs.clusters.cells import values_if_constant
from bayesbrief.designs.compression import number_cells
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.partial_pooling import pool
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import PROBABILITIES, Posterior
from bayesbrief.inference.weights import effective_size, normalised
from bayesbrief.results.fit import Segment
from bayesbrief.robustness.assumptions import widened
from bayesbrief.robustness.refit import refitted
from bayesbrief.robustness.shared_clusters import error_correlations

WIDENING = 5
SMALL_SEGMENT = 60  # rows; a larger one knows its own spread well enough
FEWEST_NEAR = 50  # effective draws
GOLDEN = (np.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class BySegment:
    segments: list[Segment]
    log_bf10: float | None = None  # that the effect differs between them


@dataclass(frozen=True)
class _Draws:
    differences: np.ndarray
    weights: np.ndarray
    effects: np.ndarray | None  # on the scale where the models take an effect to be constant, such as log odds
    is_about_average: bool


def by_segment(comparison: Comparison, labels: list[str], engine: Engine) -> BySegment:
    sample = comparison.setup.sample
    if sample.segment is None:
        return BySegment([])
    focus = "average" if comparison.is_about_average else comparison.setup.options.focus or "typical"
    focused, codes = comparison.setup.with_focus(focus), np.unique(sample.segment)
    cells = _as_cells(focused)
    fits = [_fit_segment(focused, sample.segment == code, cells, index, engine) for index, code in enumerate(codes)]
    log_bf10, pooled = _pooled(comparison, {index: fit for index, fit in enumerate(fits) if fit}, engine)
    segments = [
        Segment(
            label=labels[code] if code >= 0 else None,
            n=int(sample.weight[sample.segment == code].sum()),
            evidence=fit and fit.sound_evidence(),
            pooled=pooled[index].stored() if index in pooled else None,
        )
        for index, (code, fit) in enumerate(zip(codes, fits, strict=True))
    ]
    return BySegment(segments, log_bf10)


def _fit_segment(
    whole: Setup, rows: np.ndarray, cells: Observations | None, index: int, engine: Engine
) -> Comparison | None:
    """A segment is judged on the overall estimand, but its own ties and typos can differ from the whole's."""
    part, family = whole.sample.take(rows), whole.family
    if not part.sizes.all():
        return None
    sample, absurd = set_aside_absurd(part, family.working(part)[0], str)
    own, _ = family.reconsider(family.choose(whole.on(sample))[0])
    if own.choice.likelihoods != whole.choice.likelihoods and whole.options.focus != "average":
        return None
    if cells and not absurd and part.weight.sum() < SMALL_SEGMENT:
        in_factorial = replace(own, sample=cells.of_groups([2 * index, 2 * index + 1]), whole=cells)
        return refitted(in_factorial, engine) or refitted(own, engine)
    return refitted(own, engine)


def _as_cells(setup: Setup) -> Observations | None:
    """Each group in each segment as a group of its own, so that small segments share an error as in a factorial.

    Not with clusters, whose effects could differ between segments in ways that one model of all would not allow for.
    """
    sample = setup.sample
    assert sample.segment is not None
    if not (sample.has_groups and setup.family.link.is_identity) or sample.clusters is not None:
        return None
    segment = number_cells(sample.segment)
    cell, covariates = 2 * segment + sample.group, sample.covariates
    if covariates is not None:  # the segments themselves are often among them
        varies = [np.isnan(values_if_constant(each, segment)).any() for each in covariates.T]
        covariates = covariates[:, varies] if any(varies) else None
    labels = tuple(map(str, range(2 * segment.max() + 2)))
    return replace(sample, labels=labels, group=cell, covariates=covariates)


def _pooled(
    whole: Comparison, fits: dict[int, Comparison], engine: Engine
) -> tuple[float | None, dict[int, Posterior]]:
    drawn = {index: draws for index, fit in fits.items() if (draws := _wide_draws(fit, engine))}
    if len(drawn) < 2:
        return None, {}
    scales = {each.is_about_average for each in drawn.values()}
    tested = [
        each.effects if len(scales) == 1 and each.effects is not None else each.differences for each in drawn.values()
    ]
    likelihoods = [Posterior.of(values, each.weights) for values, each in zip(tested, drawn.values(), strict=True)]
    pooling = pool(likelihoods, error_correlations([fits[index].setup for index in drawn]))
    pull = _pull_of_prior(whole, engine) if scales == {whole.is_about_average} else 0.0
    differences = map(
        _as_difference, drawn.values(), tested, (Posterior(each.values + pull) for each in pooling.effects), strict=True
    )
    return pooling.log_bf10, dict(zip(drawn, differences, strict=True))


def _pull_of_prior(whole: Comparison, engine: Engine) -> float:
    """How far it moves the overall effect. The segments move along, so that they lie around the overall estimate."""
    held, free = _draws_of(whole), _wide_draws(whole, engine)
    if not free or free.effects is None or held.effects is None:
        return 0.0
    return Posterior.of(held.effects, held.weights).median - Posterior.of(free.effects, free.weights).median


def _wide_draws(fit: Comparison, engine: Engine) -> _Draws | None:
    """Under a prior so wide as to have no say. The analyst's is about the overall effect, not how segments differ."""
    setup = fit.setup
    wide = fit if setup.options.prior == Prior() else refitted(setup.with_prior(Prior()), engine)
    if wide and _has_effect(wide):
        wide = widened(wide, WIDENING, engine)
    return _draws_of(wide) if wide and not wide.problem and wide.estimate.difference.normal_sd > 0 else None


def _draws_of(fit: Comparison) -> _Draws:
    estimate, units = fit.estimate, fit.estimate.units
    differences, weights = estimate.draws(units.difference)
    counts, effects = (weights > 0) & np.isfinite(differences), None
    if _has_effect(fit):
        effects = estimate.draws(lambda drawn: units.per_effect * drawn["effect"][:, 0])[0][counts]
    return _Draws(differences[counts], weights[counts], effects, fit.is_about_average)


def _has_effect(fit: Comparison) -> bool:
    return not fit.is_direct and fit.estimating.models.prior_p_higher is not None


def _as_difference(draws: _Draws, effects: np.ndarray, pooled: Posterior) -> Posterior:
    """Moves the draws near the pooled effect onto it, along the local line. The doubt about the level stays in."""
    for reach in pooled.normal_sd * 1.5 ** np.arange(20):
        log_weights = np.log(draws.weights) - ((effects - pooled.median) / reach) ** 2 / 2
        if effective_size(log_weights) >= FEWEST_NEAR:
            break
    weights = normalised(log_weights)
    offsets = effects - weights @ effects
    slope = weights @ (offsets * draws.differences) / (weights @ offsets**2)
    left = Posterior.of(draws.differences - slope * effects, weights)
    steps = np.arange(8192) + 0.5
    targets = np.interp(steps / len(steps), PROBABILITIES, pooled.values)
    return Posterior.of(
        slope * targets + np.interp(steps * GOLDEN % 1, PROBABILITIES, left.values), np.ones(len(steps))
    )
