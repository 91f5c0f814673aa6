"""The same comparison on other rows."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.designs.arrange import check_size
from bayesbrief.errors import InputError
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.inference.engine import Engine
from bayesbrief.records import Record
from bayesbrief.robustness.residuals import checked


def refit(sample: Observations, analysis: Analysis, engine: Engine) -> Record | None:
    """The evidence, or None where these rows cannot answer."""
    try:
        check_size(sample)
        evidence = checked(Comparison.fit(sample, analysis, engine.quick), engine.seed)[0].evidence()
    except InputError:
        return None
    return None if evidence["problem"] else evidence
