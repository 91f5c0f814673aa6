"""Every check of whether one contrast's answer would change."""

from collections.abc import Callable

import numpy as np

from bayesbrief import progress
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.data.timeline import holds_dates, read_order
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.results.fit import Evidence, Look, Robustness, Variant
from bayesbrief.robustness.assumptions import across_likelihoods, across_prior_widths
from bayesbrief.robustness.checks import fit_checks
from bayesbrief.robustness.influence import without_influential
from bayesbrief.robustness.refit import refit
from bayesbrief.robustness.segments import by_segment
from bayesbrief.robustness.subsets import earlier_looks
from bayesbrief.stages.prepare import Prepared


@progress.stage("testing the answer")
def check_robustness(
    contrast: int,
    comparison: Comparison,
    default: Evidence | None,
    prepared: Prepared,
    analysis: Analysis,
    engine: Engine,
) -> Robustness:
    """`default` is the evidence without the analyst's priors."""
    if comparison.problem:
        return Robustness(contrast=contrast)
    setup = comparison.setup

    def in_contrast(sample: Observations) -> Setup:
        return setup.on(sample).contrast(contrast)

    variants = across_likelihoods(comparison)
    if default:
        variants.append(Variant(change="default_priors", evidence=default))
    if setup.family.has_single_values:
        variants += without_influential(comparison, prepared.table.locate, engine)
    has_absurd = prepared.complete.weight.sum() > prepared.setup.sample.weight.sum()
    complete = in_contrast(prepared.complete) if has_absurd else setup
    if complete.sample.weight.sum() > setup.sample.weight.sum() and (evidence := refit(complete, engine)):
        variants.append(Variant(change="with_absurd_value", evidence=evidence))
    segmented = by_segment(comparison, prepared.segments, engine)
    return Robustness(
        contrast=contrast,
        prior_widths=across_prior_widths(comparison, engine),
        variants=variants,
        looks=_looks(comparison, prepared, analysis.order_by, in_contrast, engine) if analysis.order_by else [],
        segments=segmented.segments,
        log_bf_interaction=segmented.log_bf10,
        checks=fit_checks(comparison, engine, analysis.predictor),
    )


def _looks(
    comparison: Comparison,
    prepared: Prepared,
    order_by: str,
    in_contrast: Callable[[Observations], Setup],
    engine: Engine,
) -> list[Look]:
    sample, totals_until = comparison.setup.sample, prepared.totals_until
    assert sample.order is not None
    order, weights = sample.order, sample.weight
    if totals_until:
        order = np.unique(read_order(prepared.table, order_by, "order_by"))
        weights = np.ones(len(order))
    if not (is_dated := ~np.isnan(order)).any():
        return []

    def until(time: float) -> Setup | None:
        whole = prepared.setup.sample
        assert whole.order is not None
        so_far = totals_until(time) if totals_until else whole.take(whole.order <= time)
        return in_contrast(so_far) if so_far else None

    are_dates = holds_dates(prepared.table, order_by, orders_rows=True)
    return earlier_looks(comparison, Tally.of(order[is_dated], weights[is_dated]), until, are_dates, engine)
