"""A slightly different model or dataset, from the draws already made."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.target import Target
from bayesbrief.inference.weights import effective_size, log_sum_exp
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.ensemble import Ensemble, Member

LEAST_EFFECTIVE_SHARE = 0.3


def with_each_member(comparison: Comparison, change: Callable[[Member, ModelSet], Member]) -> Comparison:
    done: dict[Member, Member] = {}  # the models for the average are usually among the others

    def changed(ensemble: Ensemble) -> Ensemble:
        for member in ensemble.members:
            done[member] = done.get(member) or change(member, ensemble.models)
        return Ensemble.of(ensemble.models, [*(done[member] for member in ensemble.members), *ensemble.failed])

    for_average, for_size = (each and changed(each) for each in (comparison.for_average, comparison.for_size))
    return replace(comparison, ensemble=changed(comparison.ensemble), for_average=for_average, for_size=for_size)


def reweighted(
    member: Member, target: Target, log_ratio: Callable[[np.ndarray], np.ndarray], draws: int, engine: Engine
) -> Member:
    """`log_ratio` gives the new target's log density less the old one's. Refits if too few draws carry the weight."""
    points, log_weights = member.fit.leading(draws)
    shifted = log_weights + log_ratio(points)
    if member.fit.is_discrete or effective_size(shifted) >= LEAST_EFFECTIVE_SHARE * effective_size(log_weights):
        log_ml = member.fit.log_ml + float(log_sum_exp(shifted) - log_sum_exp(log_weights))
        fit = replace(member.fit, points=points, log_weights=shifted, log_ml=log_ml)
    else:
        fit = engine.quick.fit(target)
    return Member(replace(member.candidate, target=target), fit)
