"""The settings that allow for repeated units."""

import numpy as np

from bayesbrief.checks.units import Units
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.rows import MOST_COVARIATE_LEVELS
from bayesbrief.data.subjects import FEW_STRAYS
from bayesbrief.results.finding import Finding, Setting

OVERRULE: Setting = {"independent_rows": True}


def finding_about(units: Units, analysis: Analysis, found: Finding) -> Finding:
    """`subject` alone does not work with own models, adjusted pairs, three groups or a predictor that it flattens."""
    sample, column = units.sample, units.column
    fixes: list[Setting] = [{"subject": column}]
    case = "subject"
    crosses_groups = units.crossing > FEW_STRAYS
    is_adjusted = bool(analysis.covariates or analysis.before)
    if analysis.models:
        case, fixes = "own_models", []
    elif (crosses_groups and is_adjusted) or (sample.x is not None and _varies_within(sample.x, units.index)):
        if units.count <= MOST_COVARIATE_LEVELS:
            case, fixes = "categories", [{"categories": [*analysis.categories, column]}]
        elif sample.group_count == 2 and sample.x is None:
            case = "unadjusted_pairs"
        else:
            case, fixes = "own_models", []
    elif crosses_groups and sample.group_count > 2:
        pair = list(sample.labels[:2])
        two: Setting = (
            {"group_columns": [*pair]} if analysis.group_columns else {"where": {str(analysis.group): [*pair]}}
        )
        case, fixes = "two_at_a_time", [*fixes, two]
    return found.changed(case=case, facts=found.facts | {"column": column}, fixes=[*fixes, OVERRULE])


def _varies_within(x: np.ndarray, unit: np.ndarray) -> bool:
    """Whether averaging each unit would lose most of the predictor's variation."""
    unit_means = np.bincount(unit, x) / np.bincount(unit)
    return bool(np.var(unit_means[unit]) < np.var(x) / 2)
