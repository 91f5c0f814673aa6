"""A comparison whose every model is changed in the same way."""

from collections.abc import Callable
from dataclasses import replace

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.ensemble import Ensemble, Member


def with_each_member(comparison: Comparison, change: Callable[[Member, ModelSet], Member]) -> Comparison:
    done: dict[Member, Member] = {}  # the models for the average are usually among the others

    def changed(ensemble: Ensemble) -> Ensemble:
        for member in ensemble.members:
            done[member] = done.get(member) or change(member, ensemble.models)
        return Ensemble.of(ensemble.models, [*(done[member] for member in ensemble.members), *ensemble.failed])

    for_average, for_size = (each and changed(each) for each in (comparison.for_average, comparison.for_size))
    return replace(comparison, ensemble=changed(comparison.ensemble), for_average=for_average, for_size=for_size)
