"""The findings that stand under the present settings, with those that only show once the fit is done."""

from collections.abc import Sequence
from datetime import date

from bayesbrief.config.analysis import Analysis
from bayesbrief.results.data import DataSource
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence, FitRecord

LEAST_WEIGHT = 0.1  # posterior probability of a pair of models, below which doubts about them do not matter


def raised_findings(fit: FitRecord, analysis: Analysis, today: date, further: Sequence[Finding]) -> list[Finding]:
    """`further` holds those that come from comparing with earlier runs."""
    return [
        *_unsettled(fit.findings, analysis),
        *further,
        *old_data(fit.data, analysis.max_age_days, today),
        *_cross_check(fit),
    ]


def standing(findings: Sequence[Finding], analysis: Analysis) -> list[Finding]:
    return [finding for finding in findings if finding.code not in analysis.ignore]


def _unsettled(findings: list[Finding], analysis: Analysis) -> list[Finding]:
    """A group that `labels` names is a real one."""
    labelled = {label.strip().casefold() for label in analysis.labels}
    return [
        each for each in findings if each.code != "stray_group" or str(each.facts["label"]).casefold() not in labelled
    ]


def old_data(data: DataSource, limit: int | None, today: date) -> list[Finding]:
    if limit is not None and data.date_problem:
        return [Finding(code="old_data", case="unknown", facts={"problem": data.date_problem})]
    if limit is None or not data.runs_to:
        return []
    age = (today - date.fromisoformat(data.runs_to)).days
    return [Finding(code="old_data", facts={"age": age, "limit": limit})] if age > limit else []


def _cross_check(fit: FitRecord) -> list[Finding]:
    """Doubts about models that carry weight, short of those that withhold a verdict."""
    # A comparison that has no evidence gives the reason itself, and the test of all groups fails along with it.
    if len(fit.contrasts) > 1 and not fit.levels and all(isinstance(each.evidence, Evidence) for each in fit.contrasts):
        return [Finding(code="cross_check", case="all_groups")]
    probability = {model.name: model.probability or 0 for model in fit.models}
    for pair in fit.savage_dickey:
        if pair.agrees is not False or pair.log_bf10 is None or pair.bridge_log_bf10 is None:
            continue
        carries_weight = probability[pair.larger] + probability[pair.smaller] > LEAST_WEIGHT
        if carries_weight and abs(pair.log_bf10 - pair.bridge_log_bf10) > 1:
            facts = {"larger": pair.larger, "smaller": pair.smaller}
            return [Finding(code="cross_check", case="savage_dickey", facts=facts)]
    return []
