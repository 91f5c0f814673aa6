"""Every family's own simulated tables, through the reader, the checks, the models and the verdict."""

import numpy as np
import pandas as pd

from bayesbrief.calibration.fitting import fit_quickly
from bayesbrief.calibration.scenarios import FAMILY_GRID, FamilyRun
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.strict import RawSettings
from bayesbrief.decision.judge import Judge
from bayesbrief.errors import InputError
from bayesbrief.families import FAMILIES
from bayesbrief.families.family import Family
from bayesbrief.results.verdict import CLAIMS
from bayesbrief.sources.reading import table_from_frame
from bayesbrief.stages.prepare import prepare


def family_runs(share: float, rng: np.random.Generator) -> list[FamilyRun]:
    return [
        _run(family, shift, size, rng)
        for family in FAMILIES
        for (shift, size), runs in FAMILY_GRID.items()
        for _ in range(max(1, round(share * runs)))
    ]


def _run(family: Family, shift: float, size: int, rng: np.random.Generator) -> FamilyRun:
    base, shifted = (family.simulate(np.full(size, each), rng) for each in (0.0, shift))
    frame = pd.concat(pd.DataFrame(each.columns).assign(group=label) for label, each in (("A", base), ("B", shifted)))
    truth = shifted.levels.mean() - base.levels.mean() if shift else 0.0
    no_answer = FamilyRun(family=type(family).__name__, shift=shift, size=size, claims=False, covers=None)
    return answered(no_answer, frame, {"group": "group"} | base.keys, truth, rng)


def answered(
    no_answer: FamilyRun, frame: pd.DataFrame, keys: RawSettings, truth: float, rng: np.random.Generator
) -> FamilyRun:
    analysis = Analysis.model_validate({"data": "simulated", "outcome": "y"} | keys)
    try:
        prepared = prepare(table_from_frame(frame, analysis.read), analysis)
        evidence = fit_quickly(prepared.setup, rng).sound_evidence()
    except InputError:
        return no_answer
    if not evidence or any(finding.effect == "withhold" for finding in prepared.findings):
        return no_answer
    judged = Judge(has_focus=analysis.focus is not None)(evidence)
    if judged.verdict == "withheld":
        return no_answer
    return no_answer | {"claims": judged.verdict in CLAIMS, "covers": bool(judged.hdi[0] <= truth <= judged.hdi[1])}
