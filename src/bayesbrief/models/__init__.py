"""The competing pm.Model objects of each design: the only place where a likelihood or prior is written."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.sample import Sample
from bayesbrief.models.candidate import ModelSet
from bayesbrief.models.conjugate import beta_models, grid_models
from bayesbrief.models.continuous import continuous_models
from bayesbrief.models.counts import count_models
from bayesbrief.models.rates import rate_models

BUILT_IN = {"continuous": continuous_models, "binary": rate_models, "count": count_models}


def competing_models(sample: Sample, analysis: Analysis) -> ModelSet:
    if analysis.models:
        from bayesbrief.models.custom import custom_models  # Bambi takes a second to import

        return custom_models(sample, analysis)
    build = beta_models if analysis.prior.beta else grid_models if analysis.prior.grid else BUILT_IN[sample.kind]
    return build(sample, analysis.prior)
