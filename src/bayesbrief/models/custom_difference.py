"""The coefficient that `difference` names. Reports word it as the group less the baseline, or as the slope."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.user_model import parse_difference
from bayesbrief.errors import InputError, offer
from bayesbrief.models.custom_levels import design_at
from bayesbrief.models.custom_terms import COMPARED, Slot
from bayesbrief.sources.reading import normalise

_INSTEAD = "The appendix lists every coefficient."


def check_difference(analysis: Analysis, labels: Sequence[str]) -> None:
    """Refuses whatever those words would misdescribe."""
    text, group = str(analysis.difference), analysis.group
    terms, levels = zip(*parse_difference(text), strict=True)
    if not group:
        if (terms, levels) != ((analysis.predictor,), (None,)):
            raise InputError(
                f"`difference` is '{text}', but the report is about the slope of '{analysis.predictor}'. Remove "
                f"`difference`, or make the column that you mean the `predictor` or `group`. {_INSTEAD}"
            )
        return
    if not set(terms) <= {group, f"C({group})"}:
        raise InputError(
            f"`difference` is '{text}', but the report is about the outcome's level in the groups of '{group}'. "
            f"Remove `difference`, or make the column that you mean the `predictor` or `group`. {_INSTEAD}"
        )
    if len(labels) > 2:
        raise InputError(
            f"`difference` compares two groups, and '{group}' has {len(labels)}. Remove it to compare each with the "
            "baseline, or keep two groups with `where`."
        )
    for level in filter(None, levels):
        if normalise(level) not in map(normalise, labels):
            choices = offer(level, labels, are_private=False)
            raise InputError(f"`difference` has '{level}', which is not a group. {choices}")
    if len(levels) == 2 and len({normalise(level) for level in levels if level}) < 2:
        raise InputError(f"`difference` must name both groups, as in `{group}[{labels[1]}] - {group}[{labels[0]}]`.")


def is_own_coefficient(term: str) -> bool:
    return term in (COMPARED, f"C({COMPARED})")


def coefficient_contrast(
    analysis: Analysis, comparing: list[Slot], link: str, frame: pd.DataFrame, shown: list
) -> dict[str, np.ndarray]:
    """Weights on the compared column's own coefficients; none if the model lacks them.

    They come from the design, so the sign is right in whichever order the groups were written or coded.
    """
    main = [slot for slot in comparing if is_own_coefficient(slot.term.name)]
    if main and link != "identity":
        raise InputError(
            f"`difference` names a coefficient on the {link} scale, which is not in the outcome's units. Remove "
            f"`difference` to compare predicted outcomes. {_INSTEAD}"
        )
    contrast = {}
    for slot in main:
        if len(slot.levels) > 1 and len(parse_difference(str(analysis.difference))) == 1:
            raise InputError(
                f"each group has a mean of its own, so '{analysis.difference}' is no difference. Write "
                f"`difference: {analysis.group}[{shown[1]}] - {analysis.group}[{shown[0]}]`."
            )
        baseline, group = (design_at(slot, frame.iloc[:1], value)[0] for value in (shown if analysis.group else (0, 1)))
        contrast[slot.variable] = group - baseline
    return contrast
