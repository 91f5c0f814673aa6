"""The best of the analyst's own models, and those that the data cannot tell from it."""

from collections.abc import Sequence
from math import log, sqrt

from bayesbrief.decision.model_checks import LOG_MODERATE, TIE_ERRORS, lead_needed
from bayesbrief.results.choice import Adequacy, Basis, Choice, Contest, ModelFit, Ranking, Sureness
from bayesbrief.results.finding import Finding
from bayesbrief.results.models import ModelRow
from bayesbrief.results.residuals import ResidualPlot
from bayesbrief.results.verdict import Verdict

COVERAGE, MOST_ERRORS, LEAST_MISS = 0.9, 3, 0.05
MOST_GAP = 1.4  # times the root of n; fitted parameters keep a sound model well below Kolmogorov's own limits
FEW = 20
# The least lead for each word: in log posterior odds, or in standard errors of the difference in LOO.
LEADS: dict[Basis, dict[Sureness, float]] = {
    "probability": {"very_sure": log(100), "sure": log(10), "fairly_sure": LOG_MODERATE},
    "loo": {"very_sure": 5, "sure": 3, "fairly_sure": TIE_ERRORS},
}


def in_order(models: Sequence[ModelRow], basis: Basis) -> list[ModelRow]:
    """The best first, and without the fits that failed."""
    sound = [model for model in models if not model.failure]
    if basis == "probability":
        return sorted(sound, key=lambda model: -_log_score(model))
    return sorted(sound, key=lambda model: -(model.elpd_diff or 0))


def choose(contest: Contest, models: Sequence[ModelRow], alarms: Sequence[Finding]) -> tuple[Verdict, Choice, Ranking]:
    """`models` say which are tied on prediction. `alarms` are those that `ignore` did not overrule."""
    problems = [alarm for alarm in alarms if alarm.effect == "withhold"] or list(filter(None, [contest.failure]))
    if problems:
        return "withheld", Choice(best=None, tied_with=[]), Ranking(**dict(contest), order=[], withheld_for=problems)
    best, *others = ordered = in_order(models, contest.basis)
    leads = {other.name: _lead(best, other, contest.basis) for other in others}
    tied = [other for other in others if _sureness(leads[other.name], contest.basis) == "not_sure"]
    sizes = {model.name: contest.fit_of(model.name).parameters for model in (best, *tied)}
    ranking = Ranking(
        **dict(contest),
        order=[model.name for model in ordered],
        simplest=min(sizes, key=lambda name: sizes[name]) if len(set(sizes.values())) > 1 else None,
        adequacy=_adequacy(contest.fit_of(best.name)),
        predicts_better=None if best.is_tied_with_best else in_order(models, "loo")[0].name,
    )
    if others:
        closest = tied[0].name if tied else min(leads, key=lambda name: leads[name])
        log_odds = leads[closest] if contest.basis == "probability" else None
        needed = next(lead_needed(other.elpd_diff_se) for other in others if other.name == closest)
        ranking = ranking.changed(
            closest=closest, lead_needed=needed, sureness=_sureness(leads[closest], contest.basis), log_odds=log_odds
        )
    choice = Choice(best=best.name, tied_with=[model.name for model in tied])
    return "tied_models" if tied else "best_model", choice, ranking


def misfits(ranking: Ranking) -> list[Finding]:
    """The best model may still be a bad one."""
    return [finding for best in ranking.order[:1] for finding in bends(best, ranking.fit_of(best).residuals)]


def bends(model: str, residuals: Sequence[ResidualPlot]) -> list[Finding]:
    """For the first column along which the errors follow a pattern."""
    if not (bent := next((each for each in residuals if each.has_pattern), None)):
        return []
    case = "model" if bent.column else "predictions"
    return [Finding(code="bent_line", case=case, facts={"model": model, "column": bent.column or ""})]


def _adequacy(fit: ModelFit) -> Adequacy:
    if any(residuals.has_pattern for residuals in fit.residuals):
        return "pattern"
    if any(residuals.is_uneven for residuals in fit.residuals):
        return "uneven"
    error = sqrt(COVERAGE * (1 - COVERAGE) / fit.observations)
    if abs(fit.coverage - COVERAGE) > max(MOST_ERRORS * error, LEAST_MISS):
        return "spread"
    if fit.shape_gap > max(MOST_GAP / sqrt(fit.observations), LEAST_MISS):
        return "shape"
    return "few" if fit.observations < FEW else "fits"


def _log_score(model: ModelRow) -> float:
    return (model.log_ml or 0) + log(model.prior_probability)


def _lead(best: ModelRow, other: ModelRow, basis: Basis) -> float:
    """A difference in LOO that counts as a tie is no lead."""
    if basis == "probability":
        return _log_score(best) - _log_score(other)
    return -(other.elpd_diff or 0) * TIE_ERRORS / lead_needed(other.elpd_diff_se)


def _sureness(lead: float, basis: Basis) -> Sureness:
    return next((word for word, least in LEADS[basis].items() if lead >= least), "not_sure")
