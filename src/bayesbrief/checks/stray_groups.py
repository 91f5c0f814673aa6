"""A rare group whose label usually stands for a missing value."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.alarm import Alarm
from bayesbrief.data.observations import Observations
from bayesbrief.sources.reading import is_missing_spelling, normalise

RARE = 0.05


def check_stray_groups(sample: Observations, analysis: Analysis) -> list[Alarm]:
    if sample.design != "groups" or not analysis.group:
        return []
    kept = [value for values in analysis.where.values() if isinstance(values, list) for value in values]
    with_prior = analysis.prior.beta if isinstance(analysis.prior.beta, dict) else {}
    named = {normalise(label) for label in (analysis.baseline or "", *analysis.allocation, *kept, *with_prior)}
    return [
        Alarm(
            "stray_group",
            f"The group '{label}', with {size:,.0f} of the rows, may stand for a missing value. If so, set "
            f"`where: {{{analysis.group}: {{not: {_in_yaml(label)}}}}}`. If it is a real group, name it, as with "
            f"`labels: {{{_in_yaml(label)}: {_in_yaml(label)}}}`.",
            "withhold",
            unless_labelled=label,
        )
        for label, size in zip(sample.labels, sample.sizes, strict=True)
        if is_missing_spelling(label) and size < RARE * sample.sizes.sum() and normalise(label) not in named
    ]


def _in_yaml(label: str) -> str:
    return label if label.isalpha() and label.lower() != "null" else f"'{label}'"
