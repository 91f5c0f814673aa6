"""The models that the config shows to need NUTS get jobs of their own, which run side by side."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior

PARTS = 4  # which built-in models there are depends on the data, so they are dealt out among this many jobs


def names(analysis: Analysis) -> list[str]:
    if analysis.models:
        return [key for key, model in analysis.models.items() if model.is_hierarchical or analysis.engine == "nuts"]
    # The fit's own job settles where a stated prior applies, and takes one from an earlier analysis.
    is_dealt_out = analysis.engine == "nuts" and analysis.prior == Prior()
    return [str(part) for part in range(1, PARTS + 1)] if is_dealt_out else []


def models_of(analysis: Analysis, job: str, models: list[str]) -> list[str]:
    return [job] if analysis.models else models[int(job) - 1 :: PARTS]


def described(analysis: Analysis, job: str) -> str:
    return f"model {job}" if analysis.models else f"part {job} of {PARTS}"
