"""A fit with nothing to contrast, judged: which model is best. Like compare.py, it is quick and free of PyMC."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.decision.choice import choose, misfits
from bayesbrief.decision.findings import old_data, unsettled
from bayesbrief.decision.model_checks import with_ties
from bayesbrief.results.analysis import Plots, Results
from bayesbrief.results.choice import Contest
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import FitRecord
from bayesbrief.results.sensitivity import Sensitivity
from bayesbrief.results.settings import Settings
from bayesbrief.stages.compare import judged_coefficient

AS_FITTED = (
    *("kind", "design", "layout", "inferred", "data", "rows", "groups", "versions"),
    *("inclusion", "loo_gain", "savage_dickey", "log_bf_any", "rests_on_averages", "classical", "levels"),
)
NO_CONTRAST: dict[str, Any] = {
    "featured": 0,
    "lead": 0,
    "comparisons": [],
    "sensitivity": Sensitivity(prior_widths=[], variants=[], ropes=None),
    "forecast": None,
    "looks": [],
    "segments": [],
    "checks": None,
}


def judge_choice(name: str, fit: FitRecord, analysis: Analysis, today: date, further: Sequence[Finding]) -> Results:
    assert fit.contest
    raised = [*unsettled(fit.findings, analysis), *further, *old_data(fit.data, analysis.max_age_days, today)]
    models = with_ties(fit.models)
    verdict, choice, ranking = choose(
        fit.contest, models, [each for each in raised if each.code not in analysis.ignore]
    )
    raised += misfits(ranking)
    standing = [finding for finding in raised if finding.code not in analysis.ignore]
    return Results(
        name=name,
        produced=today.isoformat(),
        verdict=verdict,
        choice=choice,
        ranking=ranking,
        alarms=[finding for finding in standing if finding.effect != "note"],
        notes=[finding for finding in standing if finding.effect == "note"],
        ignored=[finding for finding in raised if finding.code in analysis.ignore],
        models=models,
        coefficients=[judged_coefficient(row, analysis.hdi_prob) for row in fit.coefficients],
        plots=Plots(groups=fit.groups_as_modelled, dots=None, x=None, grid=None),
        settings=Settings.model_validate(analysis.model_dump(mode="json", by_alias=True)),
        stated_settings=analysis.stated,
        **{field: getattr(fit, field) for field in AS_FITTED},
        **NO_CONTRAST,
    )


def without_single_values[T: Contest](contest: T) -> T:
    """A curve ran from the column's lowest value to its highest. It now joins the means of the bins."""
    data = contest.data and contest.data.binned()
    fits = [
        fit.changed(
            curve=[_between(fit.curve, x) for x, _ in data.bins] if data else [],
            predicted=fit.predicted.binned(),
            residuals=[each.binned() for each in fit.residuals],
        )
        for fit in contest.fits
    ]
    return contest.changed(data=data, fits=fits)


def _between(curve: Sequence[Sequence[float]], x: float) -> list[float]:
    along, *columns = np.transpose(curve)
    return [x, *(np.interp(x, along, column) for column in columns)]
