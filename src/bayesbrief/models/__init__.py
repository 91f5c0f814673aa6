"""The competing pm.Model objects of each design: the only place where a likelihood or prior is written."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.families.binary.conjugate import beta_models, grid_models
from bayesbrief.families.binary.models import rate_models
from bayesbrief.families.continuous.models import continuous_models
from bayesbrief.families.count import count_models
from bayesbrief.models.candidate import ModelSet

BUILT_IN = {"continuous": continuous_models, "binary": rate_models, "count": count_models}


def competing_models(sample: Observations, analysis: Analysis) -> ModelSet:
    if analysis.models:
        from bayesbrief.models.custom import custom_models  # Bambi takes a second to import

        return custom_models(sample, analysis)
    build = beta_models if analysis.prior.beta else grid_models if analysis.prior.grid else BUILT_IN[sample.kind]
    return build(sample, analysis.prior)
