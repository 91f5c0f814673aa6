"""The evidence under other priors and likelihoods."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.prior import Prior
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.ensemble import Member
from bayesbrief.inference.engine import Engine
from bayesbrief.models.candidate import ModelSet
from bayesbrief.records import Record
from bayesbrief.robustness.refit import refit
from bayesbrief.robustness.reweighting import reweighted, with_each_member

WIDTH_FACTORS = (1 / 4, 1 / 2, 1, 2, 4)
DRAWS = 8192


def across_prior_widths(comparison: Comparison, engine: Engine) -> list[Record]:
    if comparison.ensemble.models.prior_p_higher is None:
        return []
    return [{"factor": factor, "evidence": widened(comparison, factor, engine).evidence()} for factor in WIDTH_FACTORS]


def widened(comparison: Comparison, factor: float, engine: Engine) -> Comparison:
    def change(member: Member, _: ModelSet) -> Member:
        if factor == 1 or not member.candidate.has_difference:
            return member
        old = member.candidate.target
        new = replace(old, data={**old.data, "effect_scale": np.asarray(factor * old.data["effect_scale"])})

        def log_ratio(points: np.ndarray) -> np.ndarray:
            after, before = (old.function.prior_terms(points, target.data)["effect"] for target in (new, old))
            return after - before

        return reweighted(member, new, log_ratio, DRAWS, engine)

    return with_each_member(comparison, change)


def across_likelihoods(comparison: Comparison) -> list[Record]:
    variants = []
    for likelihood in dict.fromkeys(member.candidate.likelihood for member in comparison.ensemble.members):
        subset = comparison.ensemble.having(likelihood=likelihood)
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
