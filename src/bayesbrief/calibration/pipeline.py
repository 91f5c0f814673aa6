"""The one way from a simulated table to a judged run: a CSV file, the reader, the checks, the models, the verdict.

It leaves out what only the report's later pages show, and fits with fewer draws.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bayesbrief.calibration.scenarios import Run
from bayesbrief.calibration.tables import Rng, Trial, of_arms
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.strict import RawSettings
from bayesbrief.decision.judge import Judge
from bayesbrief.decision.segments import discounted
from bayesbrief.errors import InputError
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.quantities import quoted_levels
from bayesbrief.families.family import Setup
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.importance import FULL
from bayesbrief.results.comparison import Judgement
from bayesbrief.results.finding import Finding
from bayesbrief.results.verdict import CLAIMS
from bayesbrief.robustness.residuals import checked
from bayesbrief.robustness.segments import by_segment
from bayesbrief.sources.reading import read_table
from bayesbrief.stages.fit import fit_findings
from bayesbrief.stages.prepare import Prepared, prepare

REFUSED = "refused"


@dataclass(frozen=True)
class Analysed:
    withheld_for: list[str]  # codes
    cautions: list[str] = field(default_factory=list)
    prepared: Prepared | None = None
    comparisons: list[Comparison] = field(default_factory=list)
    judgements: list[Judgement | None] = field(default_factory=list)  # None where withheld
    claims_segment: bool | None = None  # that the difference depends on the segment, or that one is harmed

    @property
    def first(self) -> Judgement | None:
        return next(iter(self.judgements), None)

    @property
    def claims(self) -> bool:
        return any(each and each.verdict in CLAIMS for each in self.judgements)


def analyse(trial: Trial, rng: Rng) -> Analysed:
    analysis = Analysis.model_validate({"data": "simulated.csv", "outcome": "y"} | trial.keys)
    try:
        with TemporaryDirectory() as folder:
            file = Path(folder, "simulated.csv")
            trial.frame.to_csv(file, index=False)
            prepared = prepare(read_table([file], analysis.read, analysis.columns), analysis)
        return _judged(prepared, analysis, quick_engine(rng))
    except InputError:
        return Analysed([REFUSED])


def scored(analysed: Analysed, truth: float) -> Run:
    """With no difference, a claim about any group counts. With one, it must be the right group and side."""
    first = analysed.first
    is_found = first is not None and first.verdict in CLAIMS and first.side * truth > 0
    return {
        "weight": 1,
        "claims": bool(is_found) if truth else analysed.claims,
        "covers": bool(first.hdi[0] <= truth <= first.hdi[1]) if first else None,
        "claims_segment": analysed.claims_segment,
        "withheld_for": analysed.withheld_for,
        "cautions": analysed.cautions,
    }


def judge_arms(arms: Sequence[np.ndarray], settings: RawSettings, rng: Rng) -> Judgement | None:
    """The second arm against the first, from a table of counts, which keeps large studies quick."""
    trial = of_arms(arms, settings | {"row_count": "count"})
    return analyse(replace(trial, frame=trial.frame.value_counts(sort=False).reset_index()), rng).first


def quick_engine(rng: Rng) -> Engine:
    return Engine(seed=int(rng.integers(4))).quick  # a few seeds, since Sobol points are cached by seed


def _judged(prepared: Prepared, analysis: Analysis, engine: Engine) -> Analysed:
    fits = [checked(_fitted(part, engine), engine.seed) for part in prepared.setup.contrasts()]
    comparisons = [comparison for comparison, _ in fits]
    findings = [*prepared.findings, *fit_findings(fits, [None] * len(fits), analysis, engine)]
    problems = tuple(each for each in findings if each.effect == "withhold")

    withheld_for, claims_segment = list(problems), None
    judgements: list[Judgement | None] = []
    for comparison in comparisons:
        if isinstance(evidence := comparison.evidence(), Finding):
            withheld_for.append(evidence)
            judgements.append(None)
            continue
        judge = Judge.at(quoted_levels(comparison).baseline, len(fits), prepared.setup.family.scale, analysis)
        judged = replace(judge, data_problems=problems)(evidence)
        withheld_for += judged.withheld_for
        judgements.append(None if judged.withheld_for else judged)
        if analysis.by and not problems:
            found = by_segment(comparison, prepared.segments, engine)
            is_harmed = any(each.is_harmed for each in discounted(found.segments, len(fits), judge))
            claims_segment = claims_segment or is_harmed or bool((found.log_bf10 or 0) >= judge.log_odds_needed)
    cautions = [each for each in findings if each.effect == "warn"]
    return Analysed(_codes(withheld_for), _codes(cautions), prepared, comparisons, judgements, claims_segment)


def _fitted(setup: Setup, engine: Engine) -> Comparison:
    """With the usual draws where the few fail their checks. A fit that would then go to NUTS counts as failed."""
    comparison = Comparison.fit(setup, engine)
    return Comparison.fit(setup, replace(engine, effort=FULL)) if comparison.problem else comparison


def _codes(findings: list[Finding]) -> list[str]:
    return sorted({each.code for each in findings})
