"""The evidence under other priors and likelihoods, from the draws already made."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayesbrief.config.prior import Prior
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.ensemble import Ensemble, Member
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.weights import effective_size, log_sum_exp
from bayesbrief.records import Record
from bayesbrief.robustness.refit import refit

WIDTH_FACTORS = (1 / 4, 1 / 2, 1, 2, 4)
DRAWS, FEWEST_EFFECTIVE = 4096, 300


def across_prior_widths(comparison: Comparison, engine: Engine) -> list[Record]:
    if comparison.ensemble.models.prior_p_higher is None:
        return []
    return [{"factor": factor, "evidence": widened(comparison, factor, engine).evidence()} for factor in WIDTH_FACTORS]


def widened(comparison: Comparison, factor: float, engine: Engine) -> Comparison:
    if factor == 1:
        return comparison
    done: dict[Member, Member] = {}

    def change(member: Member) -> Member:
        if member not in done:
            done[member] = _reweighted(member, factor, engine) if member.candidate.has_difference else member
        return done[member]

    for_average = comparison.for_average and _with_members(comparison.for_average, change)
    return replace(comparison, ensemble=_with_members(comparison.ensemble, change), for_average=for_average)


def across_likelihoods(comparison: Comparison) -> list[Record]:
    variants = []
    for likelihood in dict.fromkeys(member.candidate.likelihood for member in comparison.ensemble.members):
        subset = comparison.ensemble.only(lambda each, wanted=likelihood: each.likelihood == wanted)  # type: ignore[misc]
        answers = len({member.candidate.means for member in subset.members}) == 2
        if answers and len(subset.members) < len(comparison.ensemble.members):
            analysis = comparison.analysis.model_copy(update={"focus": "typical"})
            evidence = replace(comparison, ensemble=subset, analysis=analysis).evidence()
            variants.append({"change": "likelihood", "likelihood": likelihood, "evidence": evidence})
    return variants


def under_default_priors(comparison: Comparison, engine: Engine) -> list[Record]:
    """For analysts who stated their own."""
    analysis, frame = comparison.analysis, comparison.sample.frame
    has_further_terms = (frame is not None and frame.size) or analysis.difference
    if has_further_terms or (analysis.prior == Prior() and not analysis.models):
        return []
    evidence = refit(comparison.sample, analysis.model_copy(update={"prior": Prior(), "models": {}}), engine)
    return [{"change": "default_priors", "evidence": evidence}] if evidence else []


def _with_members(ensemble: Ensemble, change: Callable[[Member], Member]) -> Ensemble:
    return replace(ensemble, members=list(map(change, ensemble.members)))


def _reweighted(member: Member, factor: float, engine: Engine) -> Member:
    old = member.candidate.target
    new = replace(old, data={**old.data, "effect_scale": np.asarray(factor * old.data["effect_scale"])})
    points, log_weights = member.fit.leading(DRAWS)
    before, after = (old.function.prior_terms(points, target.data)["effect"] for target in (old, new))
    shifted = log_weights + after - before
    if effective_size(shifted) < FEWEST_EFFECTIVE:
        fit = engine.quick.fit(new)
    else:
        log_ml = member.fit.log_ml + float(log_sum_exp(shifted) - log_sum_exp(log_weights))
        fit = replace(member.fit, points=points, log_weights=shifted, log_ml=log_ml)
    return Member(replace(member.candidate, target=new), fit)
