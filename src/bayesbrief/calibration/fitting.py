"""Fits with fewer draws, for the study's many runs."""

from dataclasses import replace

import numpy as np

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.importance import FULL


def quick_engine(rng: np.random.Generator) -> Engine:
    return Engine(seed=int(rng.integers(4))).quick  # a few seeds, since Sobol points are cached by seed


def fit_quickly(setup: Setup, rng: np.random.Generator) -> Comparison:
    """With the usual number of draws only where the few fail their checks."""
    engine = quick_engine(rng)
    comparison = Comparison.fit(setup, engine)
    return Comparison.fit(setup, replace(engine, effort=FULL)) if comparison.problem else comparison
