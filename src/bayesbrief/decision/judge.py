"""One analysis's standards, applied alike to the main fit and to every refit."""

from dataclasses import dataclass, replace
from math import exp, inf, log
from typing import Self

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.rope import parse_rope
from bayesbrief.decision.table import decide, is_inside, is_real, side_of
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import Difference, Judgement
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Contrast, Evidence, Medians, Scale, Weighed
from bayesbrief.results.verdict import CLAIMS, LOG_STRONG, OPEN, Nuance, Verdict

LOG_NO_SIGN = log(1 / 3)
MOST_OVERPRECISION = 15  # the medians' interval is about 2.5 times as wide as the HDI when there is one cluster
LEAST_PROB_AGAINST_HARM = 0.95


@dataclass(frozen=True)
class Judge:
    hdi_prob: float = 0.95
    rope: Interval | None = None
    has_focus: bool = False
    log_prior_odds: float = 0.0
    data_problems: tuple[Finding, ...] = ()
    ratio_of: float | None = None  # with a ROPE of ratios: the baseline's level, which turns them into differences

    @classmethod
    def of(cls, contrast: Contrast, comparisons: int, scale: Scale, analysis: Analysis) -> Self:
        judge = cls(analysis.hdi_prob, None, analysis.focus is not None, log_multiplicity_odds(comparisons))
        if not analysis.rope:
            return judge
        rope, baseline = parse_rope(analysis.rope), contrast.levels.baseline
        ends = rope.around_zero(scale == "proportion", baseline)
        return replace(judge, rope=ends, ratio_of=abs(baseline) if rope.ratios else None)

    def __call__(self, evidence: Evidence) -> Judgement:
        main = self._summarise(evidence.main)
        average = self._summarise(evidence.average) if evidence.average else None
        problems = list(self.data_problems) or _no_typical_case(main, evidence.medians)
        verdict, rule = decide(
            main.hdi,
            main.log_bf10,
            self.rope,
            is_sound=not problems,
            size_hdi=self.size_hdi(evidence.main) if self.ratio_of else None,
            average_hdi=average.hdi if average and not self.has_focus else None,
            prior_free=_prior_free(evidence),
            is_fragile=main.is_fragile,
        )
        if rule == "no_null_model":
            problems = [Finding(code="no_null_model", effect="withhold")]
        differing_average = average if average and _tell_different_stories(main, average) else None
        return Judgement(
            **dict(main),
            verdict=verdict,
            rule=rule,
            side=side_of(main.hdi) if verdict in (*CLAIMS, "leaning") else 0,
            nuance=_nuance(verdict, main, differing_average),
            withheld_for=problems,
            average=average,
            averages_differ=differing_average is not None,
        )

    def size_hdi(self, weighed: Weighed) -> Interval:
        """What is held against the ROPE. A ratio to a baseline that may be zero has no bounds."""
        if not self.ratio_of:
            return Posterior.from_stored(weighed.posterior).hdi(self.hdi_prob)
        if not weighed.relative:
            return -inf, inf
        low, high = ratio_hdi(Posterior.from_stored(weighed.relative), self.hdi_prob)
        return (low - 1) * self.ratio_of, (high - 1) * self.ratio_of

    def size_posterior(self, weighed: Weighed) -> Posterior:
        if not (self.ratio_of and weighed.relative):
            return Posterior.from_stored(weighed.posterior)
        ratios = Posterior.from_stored(weighed.relative)
        return replace(ratios, values=(ratios.values - 1) * self.ratio_of)

    def further_intervals(self, evidence: Evidence) -> list[Interval]:
        """Those that, beside the HDI, must stay inside the ROPE."""
        average = self._summarise(evidence.average).hdi if evidence.average and not self.has_focus else None
        return [interval for interval in (average, _prior_free(evidence)) if interval]

    def rules_out_harm(self, evidence: Evidence, good_side: int) -> bool:
        """Whether every interval stops short of the harmful end of the ROPE."""
        if not self.rope:
            return False
        strict = replace(self, hdi_prob=max(self.hdi_prob, LEAST_PROB_AGAINST_HARM))
        harmless = (self.rope[0], inf) if good_side > 0 else (-inf, self.rope[1])
        intervals = strict.size_hdi(evidence.main), *strict.further_intervals(evidence)
        return all(is_inside(interval, harmless) for interval in intervals)

    def _summarise(self, weighed: Weighed) -> Difference:
        posterior, cautious = Posterior.from_stored(weighed.posterior), weighed.cautious_log_bf10
        adjusted = (weighed.log_bf10 or 0) + self.log_prior_odds
        return Difference(
            estimate=posterior.median,
            hdi=posterior.hdi(self.hdi_prob),
            log_bf10=None if weighed.log_bf10 is None else adjusted,
            log_bf10_unadjusted=weighed.log_bf10,
            is_fragile=cautious is not None and cautious + self.log_prior_odds < LOG_STRONG <= adjusted,
        )


def ratio_hdi(ratios: Posterior, mass: float) -> Interval:
    """Shortest on the log scale, so that exchanging the groups inverts it."""
    if ratios.values[0] <= 0:
        return ratios.hdi(mass)
    low, high = replace(ratios, values=np.log(ratios.values)).hdi(mass)
    return exp(low), exp(high)


def log_multiplicity_odds(comparisons: int) -> float:
    """Prior odds of each difference such that "none at all" has probability 1/2 (Westfall et al. 1997)."""
    return log(2 ** (1 / comparisons) - 1)


def _prior_free(evidence: Evidence) -> Interval | None:
    if evidence.prior_free is None:
        return None
    low, high = evidence.prior_free
    return -inf if low is None else low, inf if high is None else high


def _tell_different_stories(main: Difference, average: Difference) -> bool:
    pairs = (main, average), (average, main)
    return any(not one.hdi[0] <= other.estimate <= one.hdi[1] for one, other in pairs)


def _nuance(verdict: Verdict, main: Difference, differing_average: Difference | None) -> Nuance | None:
    if verdict == "negligible" and is_real(main):
        return "real_but_tiny"
    if verdict not in OPEN:
        return None
    # A few extreme values carry a difference that the typical case does not show.
    if differing_average and is_real(differing_average):
        return "only_on_average"
    if differing_average and side_of(differing_average.hdi) and verdict == "unsettled":
        return "perhaps_on_average"
    if main.is_fragile:
        return "fragile"
    if (main.log_bf10_unadjusted or 0) < LOG_NO_SIGN and not side_of(main.hdi):
        return "no_sign"
    return None


def _no_typical_case(main: Difference, medians: Medians | None) -> list[Finding]:
    points_somewhere = decide(main.hdi, main.log_bf10, None).verdict in ("different", "leaning")
    if not points_somewhere or not medians:
        return []
    loose, (low, high) = medians.interval, main.hdi
    if side_of(main.hdi) * medians.difference < 0:
        case = "lopsided"
    elif loose and not side_of(loose) and loose[1] - loose[0] > MOST_OVERPRECISION * (high - low):
        case = "clusters"
    else:
        return []
    return [Finding(code="no_typical_case", effect="withhold", case=case, fixes=[{"focus": "average"}])]
