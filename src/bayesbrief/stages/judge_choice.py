"""A fit with nothing to contrast, judged: which model is best. Like compare.py, it is quick and free of PyMC."""

from collections.abc import Sequence
from datetime import date

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.choice import choose, misfits
from bayesbrief.decision.findings import raised_findings, standing
from bayesbrief.decision.model_checks import with_ties
from bayesbrief.results.analysis import Results
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import FitRecord
from bayesbrief.stages.unjudged import unjudged


def judge_choice(name: str, fit: FitRecord, analysis: Analysis, today: date, further: Sequence[Finding]) -> Results:
    assert fit.contest
    raised = raised_findings(fit, analysis, today, further)
    verdict, choice, ranking = choose(fit.contest, with_ties(fit.models), standing(raised, analysis))
    results = unjudged(name, fit, analysis, today, [*raised, *misfits(ranking)])
    return results.changed(verdict=verdict, choice=choice, ranking=ranking)
