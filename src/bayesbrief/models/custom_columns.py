"""What the analyst's formulas allow for, as covariates that the checks of the data can allow for too."""

import formulae
import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.models.custom_draft import FUNCTIONS, blamed_on
from bayesbrief.models.custom_rows import aliased_columns
from bayesbrief.models.custom_terms import OUTCOME, Aliases, compares

MOST_COLUMNS = 60
LEAST_NEW = 1e-8  # of a column's sum of squares


def formula_columns(sample: Observations, analysis: Analysis, has_contrast: bool) -> np.ndarray:
    """Observations x the terms of any model's mean, apart from those of clusters and of a contrast."""
    aliases, frame = Aliases.of(analysis), aliased_columns(sample, analysis)
    terms = {}
    for name, spec in analysis.models.items():
        with blamed_on(name, spec, aliases), np.errstate(all="ignore"):
            formula = aliases.formulas(spec.formula)[0]
            described = [term.name for term in formulae.model_description(formula).common_terms]
            if not (named := [term for term in described if term != "Intercept"]):
                continue
            without_clusters = f"{OUTCOME} ~ {' + '.join(named if 'Intercept' in described else ['0', *named])}"
            design = formulae.design_matrices(without_clusters, frame, extra_namespace=FUNCTIONS).common
            for term in design.terms:
                if not (has_contrast and compares(term, aliases.has_groups)):
                    terms[term] = design[term].astype(float)
    given = np.column_stack([np.eye(sample.group_count)[sample.group], sample.predictors])
    usable = [columns for columns in terms.values() if np.isfinite(columns).all()]  # the models will refuse the rest
    return _new_columns(np.hstack([given, *usable]), given.shape[1])


def _new_columns(columns: np.ndarray, given: int) -> np.ndarray:
    """Those after the first `given` that the earlier ones do not span."""
    centred = columns - columns.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0).clip(1e-300)
    left, kept = centred.T @ centred, []
    for index in range(len(left)):
        if left[index, index] > LEAST_NEW and np.ptp(columns[:, index]):
            left = left - np.outer(left[index], left[index]) / left[index, index]
            kept.append(index)
    return columns[:, [index for index in kept if index >= given][:MOST_COLUMNS]]
