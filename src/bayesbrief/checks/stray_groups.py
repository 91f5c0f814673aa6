"""A rare group whose label usually stands for a missing value."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import is_missing_spelling, normalise

RARE = 0.05


def check_stray_groups(sample: Observations, analysis: Analysis) -> list[Finding]:
    if not sample.has_groups or not analysis.group:
        return []
    kept = [value for values in analysis.where.values() if isinstance(values, list) for value in values]
    with_prior = analysis.prior.beta if isinstance(analysis.prior.beta, dict) else {}
    named = {normalise(label) for label in (analysis.baseline or "", *analysis.allocation, *kept, *with_prior)}
    return [
        Finding(
            code="stray_group",
            effect="withhold",
            facts={"label": label, "rows": size},
            fixes=[{"where": {analysis.group: {"not": label}}}, {"labels": {label: label}}],
        )
        for label, size in zip(sample.labels, sample.sizes, strict=True)
        if is_missing_spelling(label) and size < RARE * sample.sizes.sum() and normalise(label) not in named
    ]
