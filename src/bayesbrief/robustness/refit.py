"""The same comparison on other rows, or under other assumptions."""

from bayesbrief.errors import InputError
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.results.fit import Evidence
from bayesbrief.robustness.residuals import checked


def refit(setup: Setup, engine: Engine) -> Evidence | None:
    """None where these rows cannot answer."""
    comparison = refitted(setup, engine)
    return comparison.sound_evidence() if comparison else None


def refitted(setup: Setup, engine: Engine) -> Comparison | None:
    try:
        setup.check_size()
        comparison, _ = checked(Comparison.fit(setup, engine.quick), engine.seed)
        return None if comparison.problem else comparison
    except InputError:
        return None
