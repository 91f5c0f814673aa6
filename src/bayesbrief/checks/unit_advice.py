"""The settings that allow for repeated units."""

import numpy as np

from bayesbrief.checks.units import Units
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.rows import MOST_COVARIATE_LEVELS
from bayesbrief.data.subjects import FEW_STRAYS
from bayesbrief.results.finding import Finding, Setting

OVERRULE: Setting = {"independent_rows": True}


def finding_about(units: Units, analysis: Analysis, found: Finding) -> Finding:
    """`subject` alone does not work with three groups, or with a predictor that it would flatten."""
    sample, column = units.sample, units.column
    fixes: list[Setting] = [{"subject": column}]
    case = "subject"
    if sample.group_count > 2 and units.crossing > FEW_STRAYS:
        pair = list(sample.labels[:2])
        two: Setting = (
            {"group_columns": [*pair]} if analysis.group_columns else {"where": {str(analysis.group): [*pair]}}
        )
        case, fixes = "two_at_a_time", [*fixes, two]
    elif sample.x is not None and _varies_within(sample.x, units.index):
        case, fixes = "categories", [{"categories": [column]}]
        if units.count > MOST_COVARIATE_LEVELS:
            case, fixes = "own_models", []
    return found.changed(case=case, facts=found.facts | {"column": column}, fixes=[*fixes, OVERRULE])


def _varies_within(x: np.ndarray, unit: np.ndarray) -> bool:
    """Whether averaging each unit would lose most of the predictor's variation."""
    unit_means = np.bincount(unit, x) / np.bincount(unit)
    return bool(np.var(unit_means[unit]) < np.var(x) / 2)
