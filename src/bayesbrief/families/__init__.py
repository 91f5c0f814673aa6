"""Kinds of outcome. Only these modules know one from another."""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.data.outcome import holds_amounts
from bayesbrief.families.binary import BINARY
from bayesbrief.families.continuous import CONTINUOUS
from bayesbrief.families.continuous.ties import is_mostly_zero
from bayesbrief.families.family import Family, Setup
from bayesbrief.results.data import Inferred
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
FAMILIES: list[Family] = [module.FAMILY for module in _MODULES if hasattr(module, "FAMILY")]
"""A module joins by naming its family `FAMILY`."""


def family_for(table: Table, analysis: Analysis, earlier: Inferred | None) -> Family:
    """What an earlier run inferred stands unless the data rule it out."""
    if asked_for := [family for family in FAMILIES if family.is_asked_for(analysis)]:
        return max(asked_for, key=lambda family: family.is_variant).as_asked(analysis)
    names = analysis.outcome_columns
    if analysis.trials or analysis.event:
        return BINARY
    if not any(holds_amounts(table, name) for name in names):
        return BINARY
    if earlier and earlier.kind in ("continuous", "binary"):
        return BINARY if earlier.kind == "binary" else CONTINUOUS
    distinct = _up_to_three(np.concatenate([table.numbers(name, "outcome") for name in names]))
    return BINARY if len(distinct) == 2 or set(distinct) <= {0, 1} else CONTINUOUS


def suspicions(table: Table, analysis: Analysis, setup: Setup) -> list[Finding]:
    others = (family for family in FAMILIES if not family.is_asked_for(analysis))
    return [finding for family in others for finding in family.suspicions(table, analysis, setup)]


def non_zero_share(setup: Setup) -> Setup | None:
    """Where most amounts are zero, whether there is any amount at all is a question of its own."""
    sample = setup.sample
    if not (setup.family.may_be_mostly_zero and setup.design.relation == "groups" and is_mostly_zero(sample)):
        return None
    return setup.under(BINARY, Prior()).on(replace(sample, y=(sample.y != 0).astype(float)))


def _up_to_three(values: np.ndarray) -> list[float]:
    distinct: list[float] = []
    values = values[~np.isnan(values)]
    while len(values) and len(distinct) < 3:
        distinct.append(float(values[0]))
        values = values[values != values[0]]
    return distinct
