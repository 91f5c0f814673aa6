"""The evidence under other priors and likelihoods."""

from dataclasses import replace

import numpy as np

from bayesbrief.config.prior import Prior
from bayesbrief.data.alarm import Alarm
from bayesbrief.errors import InputError
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.prior_draws import unfitted
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.inference.weights import normalised
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.ensemble import Ensemble, Member
from bayesbrief.records import Record
from bayesbrief.robustness.refit import refit
from bayesbrief.robustness.reweighting import reweighted, with_each_member

WIDTH_FACTORS = (1 / 4, 1 / 2, 1, 2, 4)
DRAWS = 8192
CONFLICT = 3  # in posterior SDs under the default priors
CENTRAL, NARROWED = (0.005, 0.995), 0.5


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
    variants: list[Record] = []
    if not comparison.sample.fits_count_models:  # neither likelihood of the set gives the answer
        return variants
    for likelihood in dict.fromkeys(member.candidate.likelihood for member in comparison.ensemble.members):
        subset = comparison.ensemble.having(likelihood=likelihood)
        answers = len({member.candidate.means for member in subset.members}) == 2
        if answers and len(subset.members) < len(comparison.ensemble.members):
            analysis = comparison.analysis.model_copy(update={"focus": "typical"})
            evidence = replace(comparison, ensemble=subset, analysis=analysis).evidence()
            variants.append({"change": "likelihood", "likelihood": likelihood, "evidence": evidence})
    return variants


def under_default_priors(comparison: Comparison, engine: Engine) -> Record | None:
    """The evidence without the analyst's own priors or models, if there are any."""
    analysis = comparison.analysis
    if _has_further_columns(comparison) or (analysis.prior == Prior() and not analysis.models):
        return None
    return refit(
        comparison.sample, analysis.model_copy(update={"prior": Prior(), "models": {}, "difference": None}), engine
    )


def prior_alarms(comparison: Comparison, default: Record | None) -> list[Alarm]:
    """Page one must say when the answer does not come from the data and the default priors alone."""
    analysis = comparison.analysis
    if _has_further_columns(comparison):
        is_in_conflict = _conflicts_with_wide_priors(comparison)
    else:
        is_in_conflict = default is not None and _conflicts(comparison.estimating, default)
    if is_in_conflict:
        setting = "the `priors` in `models`" if analysis.models else "`prior`"
        message = (
            "What the analyst expected beforehand clashes with these data, and would give an answer that the data rule "
            f"out. Check the units and direction of {setting}, and allow a wider range."
        )
        return [Alarm("prior_conflict", message, "withhold")]
    if any(member.candidate.is_partial for member in comparison.estimating.members):
        message = (
            f"This is the difference in one kind of case only: where the columns that interact with "
            f"{analysis.group or analysis.predictor} are zero or at their first level. It may differ in others."
        )
        return [Alarm("partial_difference", message, "note")]
    if analysis.prior.effect_width is not None:
        return [Alarm("informed_prior", "The answer draws on earlier knowledge as well as on these data.", "note")]
    if comparison.for_size:
        message = "The effect is far larger than the default assumptions expect, so wider ones give its size."
        return [Alarm("huge_effect", message, "note")]
    return []


def _conflicts(estimating: Ensemble, default: Record) -> bool:
    estimate = estimating.posterior(estimating.models.units.difference).median
    plain = [Posterior.from_record(each["posterior"]) for each in (default, default["average"]) if each]
    return all(abs(estimate - each.median) > CONFLICT * each.normal_sd for each in plain)


def _has_further_columns(comparison: Comparison) -> bool:
    return comparison.sample.frame is not None and comparison.sample.frame.size > 0


def _conflicts_with_wide_priors(comparison: Comparison) -> bool:
    """No built-in model estimates the same thing, so the analyst's best one is fitted again with wide priors."""
    from bayesbrief.models.custom import with_wide_priors  # Bambi takes a second to import

    estimating, engine = comparison.estimating, Engine(comparison.analysis.seed)
    if _data_outweigh_priors(estimating.best, engine):
        return False
    name = estimating.best.candidate.name
    models = with_wide_priors(comparison.sample, comparison.analysis, name)
    try:
        wide = Ensemble.fit(models, engine)
    except InputError:  # under a link with limits, wide priors may offer no possible start
        return False
    if wide.problem:
        return False
    own, free = (
        each.posterior(each.models.units.difference) for each in (replace(estimating, members=[estimating.best]), wide)
    )
    # With hardly any events, wide priors on a link scale squeeze the difference towards zero.
    sd = free.normal_sd if comparison.sample.kind == "continuous" else max(free.normal_sd, own.normal_sd)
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
