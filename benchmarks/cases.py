"""Every kind of outcome in every design that it takes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesbrief.config.strict import RawSettings
from benchmarks.inputs import simulate


@dataclass(frozen=True)
class Design:
    columns: tuple[str, ...]
    keys: RawSettings
    groups: int = 2


@dataclass(frozen=True)
class Outcome:
    columns: tuple[str, ...]  # the outcome's own comes first
    keys: RawSettings
    target: float | None
    lacks: tuple[str, ...] = ()


DESIGNS = {
    "Two groups": Design(("group",), {"group": "group"}),
    "Three, by segment": Design(("group", "region"), {"group": "group", "by": "region"}, groups=3),
    "Covariates": Design(("group", "x", "region"), {"group": "group", "covariates": ["x", "region"]}),
    "Clusters": Design(("group", "site"), {"group": "group", "cluster": "site"}),
    "Pairs": Design(("group", "person"), {"group": "group", "subject": "person"}),
    "One sample": Design((), {}),
    "Slope": Design(("x",), {"predictor": "x"}),
    "Slopes": Design(("group", "x"), {"group": "group", "predictor": "x"}),
}
OUTCOMES = {
    "Measurements": Outcome(("y",), {}, 49),
    "Yes or no": Outcome(("success",), {}, 0.25),
    "Counts": Outcome(("count",), {"kind": "count"}, 2.9),
    "Ordered answers": Outcome(("rating",), {"kind": "ordinal"}, None, ("Pairs", "One sample")),
    "Skewed amounts": Outcome(("amount",), {"kind": "positive"}, 19),
    "Times to an event": Outcome(("days", "ended"), {"status": "ended", "event": "1"}, None, ("Pairs", "One sample")),
    "Counts per exposure": Outcome(("failures", "hours"), {"kind": "count", "per": "hours"}, 0.048),
    "Ratios of totals": Outcome(("amount", "hours"), {"per": "hours"}, 0.37),
    "Percentiles": Outcome(("amount",), {"focus": "p75"}, 28, ("Covariates", "Pairs", "Slope", "Slopes")),
    "Means and SDs": Outcome(("mean", "sd", "size"), {"sd": "sd", "row_count": "size"}, 49, ("Pairs",)),
}
CASES = [(name, design) for name, outcome in OUTCOMES.items() for design in DESIGNS if design not in outcome.lacks]


def case(rng: np.random.Generator, outcome_name: str, design_name: str, rows: int) -> tuple[pd.DataFrame, RawSettings]:
    outcome, design = OUTCOMES[outcome_name], DESIGNS[design_name]
    table = simulate(rng, rows, design.columns + outcome.columns, design.groups)
    compared = design.keys or {"target": outcome.target}
    return table, {"outcome": outcome.columns[0]} | outcome.keys | compared
