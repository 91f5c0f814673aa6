"""The evidence under other priors and likelihoods."""

from dataclasses import replace

import numpy as np

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.prior_draws import unfitted
from bayesbrief.evidence.reweighted import with_effect_scale
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.weights import normalised
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.ensemble import Ensemble, Member
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence, PriorWidth, Variant
from bayesbrief.robustness.refit import refit
from bayesbrief.robustness.reweighting import with_each_member

WIDTH_FACTORS = (1 / 4, 1 / 2, 1, 2, 4)
DRAWS = 8192
CONFLICT = 3  # in posterior SDs under the default priors
CENTRAL, NARROWED = (0.005, 0.995), 0.5


def across_prior_widths(comparison: Comparison, engine: Engine) -> list[PriorWidth]:
    if comparison.ensemble.models.prior_p_higher is None:
        return []
    found = {factor: widened(comparison, factor, engine).sound_evidence() for factor in WIDTH_FACTORS}
    return [PriorWidth(factor=factor, evidence=evidence) for factor, evidence in found.items() if evidence]


def widened(comparison: Comparison, factor: float, engine: Engine) -> Comparison:
    def change(member: Member, _: ModelSet) -> Member:
        if factor == 1 or not member.candidate.has_difference:
            return member
        return with_effect_scale(member, factor * float(member.candidate.target.data["effect_scale"]), DRAWS, engine)

    return replace(with_each_member(comparison, change), stretch=factor)


def across_likelihoods(comparison: Comparison) -> list[Variant]:
    variants: list[Variant] = []
    if comparison.setup.choice.by_averages:  # no likelihood of the set gives the answer
        return variants
    for likelihood in dict.fromkeys(member.candidate.likelihood for member in comparison.ensemble.members):
        subset = comparison.ensemble.having(likelihood=likelihood)
        has_both_sides = len({member.candidate.means for member in subset.members}) == 2
        if has_both_sides and len(subset.members) < len(comparison.ensemble.members):
            alone = replace(comparison, ensemble=subset, setup=comparison.setup.with_focus("typical"))
            if evidence := alone.sound_evidence():
                variants.append(Variant(change="likelihood", likelihood=likelihood, evidence=evidence))
    return variants


def under_default_priors(comparison: Comparison, engine: Engine) -> Evidence | None:
    """The evidence without the analyst's own priors or models, if there are any."""
    setup = None if comparison.problem else comparison.setup.family.with_defaults(comparison.setup)
    return refit(setup, engine) if setup else None


def prior_findings(comparison: Comparison, default: Evidence | None, compared: str, engine: Engine) -> list[Finding]:
    """Page one must say when the answer does not come from the data and the default priors alone."""
    if comparison.problem:
        return []
    setup, estimating = comparison.setup, comparison.estimating
    if _conflicts(comparison, default) if default else _conflicts_with_wide_priors(comparison, Engine(engine.seed)):
        return [
            Finding(code="prior_conflict", effect="withhold", case="models" if setup.family.is_analysts else "prior")
        ]
    if any(member.candidate.is_partial for member in estimating.members):
        return [Finding(code="partial_difference", effect="note", facts={"column": compared})]
    if setup.options.prior.effect_width is not None:
        return [Finding(code="informed_prior", effect="note")]
    return [Finding(code="huge_effect", effect="note")] if comparison.for_size else []


def _conflicts(comparison: Comparison, default: Evidence) -> bool:
    estimate = comparison.estimate.difference.median
    plain = [Posterior.from_stored(each.posterior) for each in (default.main, default.average) if each]
    return all(abs(estimate - each.median) > CONFLICT * each.normal_sd for each in plain)


def _conflicts_with_wide_priors(comparison: Comparison, engine: Engine) -> bool:
    """Where no built-in model estimates the same thing, the analyst's best one is fitted again with wide priors."""
    setup, estimating = comparison.setup, comparison.estimating
    if not setup.sample.has_further_columns or _data_outweigh_priors(estimating.best, engine):
        return False
    if not (models := setup.family.with_wide_priors(setup, estimating.best.candidate.name)):
        return False
    wide = Ensemble.fit(models, engine)
    if wide.problem:
        return False
    own, free = (
        each.posterior(each.models.units.difference) for each in (replace(estimating, members=[estimating.best]), wide)
    )
    # With hardly any events, wide priors on a link scale squeeze the difference towards zero.
    sd = free.normal_sd if setup.family.link.is_identity else max(free.normal_sd, own.normal_sd)
    return abs(own.median - free.median) > CONFLICT * sd


def _data_outweigh_priors(member: Member, engine: Engine) -> bool:
    """Every posterior lies inside its prior and is under half as wide, so that the prior moves it by under 2 SDs."""
    before, weights = unfitted(member.candidate, engine).fit.points, normalised(member.fit.log_weights)
    parameters = member.candidate.target.function.parameters
    for column in np.r_[*(parameters[variable].columns for variable in member.candidate.coefficients)]:
        prior = Posterior.of(before[:, column], np.ones(len(before)))
        posterior = Posterior.of(member.fit.points[:, column], weights)
        is_inside = CENTRAL[0] < prior.p_below(posterior.median) < CENTRAL[1]
        if not (is_inside and posterior.normal_sd < NARROWED * _core_sd(prior)):
            return False
    return True


def _core_sd(prior: Posterior) -> float:
    """From the quartiles, since a heavy-tailed prior pulls as hard as its narrow centre."""
    return (prior.quantile(0.75) - prior.quantile(0.25)) / 1.349
