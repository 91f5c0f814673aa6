"""Simulated arms, through the reader, the checks, the models and the verdict."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bayesbrief.calibration.fitting import fit_quickly
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.strict import RawSettings
from bayesbrief.decision.judge import Judge
from bayesbrief.evidence.quantities import quoted_levels
from bayesbrief.results.comparison import Judgement
from bayesbrief.robustness.residuals import checked
from bayesbrief.sources.reading import table_from_frame
from bayesbrief.stages.prepare import prepare


def judge_arms(arms: Sequence[np.ndarray], settings: RawSettings, rng: np.random.Generator) -> Judgement | None:
    """The second arm against the first. None if the verdict is withheld."""
    tallies = [
        pd.DataFrame(dict(zip(("y", "times"), np.unique(values, return_counts=True), strict=True))).assign(group=label)
        for label, values in zip("ABCDEFGH", arms, strict=False)
    ]
    columns = {"data": "simulated", "outcome": "y", "group": "group", "row_count": "times"}
    analysis = Analysis.model_validate(settings | columns)
    prepared = prepare(table_from_frame(pd.concat(tallies), analysis.read), analysis)
    if any(finding.effect == "withhold" for finding in prepared.findings):
        return None
    setup = prepared.setup
    comparison, _ = checked(fit_quickly(setup.contrast(0), rng), analysis.seed)
    if not (evidence := comparison.sound_evidence()):
        return None
    judged = Judge.at(quoted_levels(comparison).baseline, len(arms) - 1, setup.family.scale, analysis)(evidence)
    return None if judged.verdict == "withheld" else judged


def percentage(flags: Sequence[bool], decimals: int) -> str:
    """With its Monte Carlo standard error."""
    rate = np.mean(flags)
    return f"{100 * rate:.{decimals}f} ± {100 * np.sqrt(rate * (1 - rate) / len(flags)):.{decimals}f}"
