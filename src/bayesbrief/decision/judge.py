"""One analysis's standards, applied alike to the main fit and to every refit."""

from dataclasses import dataclass, replace
from math import exp, inf, log
from typing import Self

import numpy as np

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.rope import parse_rope
from bayesbrief.decision.table import decide, is_inside, is_real, side_of
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.base import Interval, OpenInterval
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
    share_of: float | None = None  # the same, with a ROPE that is a share of the baseline
    log_odds_needed: float = LOG_STRONG
    good_side: int = 0
    asks_no_worse: bool = False

    @classmethod
    def of(cls, contrast: Contrast, comparisons: int, scale: Scale, analysis: Analysis) -> Self:
        return cls.at(contrast.levels.baseline, comparisons, scale, analysis)

    @classmethod
    def at(cls, baseline: float, comparisons: int, scale: Scale, analysis: Analysis) -> Self:
        judge = cls(
            hdi_prob=analysis.hdi_prob,
            has_focus=analysis.focus is not None,
            log_prior_odds=log_multiplicity_odds(comparisons),
            log_odds_needed=log(analysis.odds_needed),
            good_side=analysis.good_side,
            asks_no_worse=analysis.asks_no_worse,
        )
        if not analysis.rope:
            return judge
        rope = parse_rope(analysis.rope)
        ends = rope.around_zero(scale == "proportion", baseline)
        if rope.ratios:
            return replace(judge, rope=ends, ratio_of=abs(baseline))
        return replace(judge, rope=ends, share_of=abs(baseline) if rope.is_relative else None)

    def __call__(self, evidence: Evidence) -> Judgement:
        main = self._summarise(evidence.main)
        average = self._summarise(evidence.average) if evidence.average else None
        problems = list(self.data_problems) or _no_typical_case(main, evidence.medians)
        is_no_worse = self.asks_no_worse and self.rules_out_harm(evidence)
        verdict, rule = decide(
            main.hdi,
            main.log_bf10,
            self.rope,
            is_sound=not problems,
            size_hdi=self.size_hdi(evidence.main) if self.ratio_of else None,
            average_hdi=average.hdi if average and not self.has_focus else None,
            prior_free=_closed(evidence.prior_free),
            is_fragile=main.is_fragile,
            log_odds_needed=self.log_odds_needed,
            no_worse_side=self.good_side if is_no_worse else 0,
            harm_is_open=self.asks_no_worse and not is_no_worse,
        )
        if rule == "no_null_model":
            problems = [Finding(code="no_null_model", effect="withhold")]
        differing_average = average if average and _tell_different_stories(main, average) else None
        return Judgement(
            **dict(main),
            verdict=verdict,
            rule=rule,
            side=side_of(main.hdi) if verdict in (*CLAIMS, "leaning") else 0,
            nuance=self._nuance(verdict, main, differing_average),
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
        return [interval for interval in (average, _closed(evidence.prior_free)) if interval]

    @property
    def harmless(self) -> Interval | None:
        """The sizes short of the harmful end of the ROPE."""
        if not (self.rope and self.good_side):
            return None
        return (self.rope[0], inf) if self.good_side > 0 else (-inf, self.rope[1])

    def intervals_against_harm(self, evidence: Evidence) -> list[Interval]:
        strict = replace(self, hdi_prob=max(self.hdi_prob, LEAST_PROB_AGAINST_HARM))
        intervals = [strict.size_hdi(evidence.main), *strict.further_intervals(evidence)]
        if self.share_of and evidence.main.relative:  # the baseline's level is uncertain too, and the margin with it
            intervals.append(replace(strict, ratio_of=self.share_of).size_hdi(evidence.main))
        if flat_prior := _closed(evidence.flat_prior):
            intervals.append(self._as_ratios(flat_prior, evidence.main) if self.ratio_of else flat_prior)
        return intervals

    def _as_ratios(self, flat_prior: Interval, weighed: Weighed) -> Interval:
        """The interval of ratios, with each end moved as far as dropping the prior moves that of the difference."""
        low, high = Posterior.from_stored(weighed.posterior).hdi(LEAST_PROB_AGAINST_HARM)
        size = replace(self, hdi_prob=LEAST_PROB_AGAINST_HARM).size_hdi(weighed)
        return size[0] + flat_prior[0] - low, size[1] + flat_prior[1] - high

    def rules_out_harm(self, evidence: Evidence) -> bool:
        if not (harmless := self.harmless):
            return False
        return all(is_inside(interval, harmless) for interval in self.intervals_against_harm(evidence))

    def p_harm(self, evidence: Evidence) -> float | None:
        if not (self.rope and self.good_side):
            return None
        size = self.size_posterior(evidence.main)
        return size.p_below(self.rope[0]) if self.good_side > 0 else size.p_above(self.rope[1])

    def is_real(self, difference: Difference) -> bool:
        return is_real(difference, self.log_odds_needed)

    def _nuance(self, verdict: Verdict, main: Difference, differing_average: Difference | None) -> Nuance | None:
        if verdict in ("negligible", "no_worse") and self.is_real(main):
            is_gain = verdict == "no_worse" and side_of(main.hdi) == self.good_side
            return "also_better" if is_gain else "real_but_tiny"
        if verdict not in OPEN:
            return None
        # A few extreme values carry a difference that the typical case does not show.
        if differing_average and self.is_real(differing_average):
            return "only_on_average"
        if differing_average and side_of(differing_average.hdi) and verdict == "unsettled":
            return "perhaps_on_average"
        if main.is_fragile:
            return "fragile"
        if (main.log_bf10_unadjusted or 0) < LOG_NO_SIGN and not side_of(main.hdi):
            return "no_sign"
        return None

    def _summarise(self, weighed: Weighed) -> Difference:
        posterior, cautious = Posterior.from_stored(weighed.posterior), weighed.cautious_log_bf10
        adjusted = (weighed.log_bf10 or 0) + self.log_prior_odds
        return Difference(
            estimate=posterior.median,
            hdi=posterior.hdi(self.hdi_prob),
            log_bf10=None if weighed.log_bf10 is None else adjusted,
            log_bf10_unadjusted=weighed.log_bf10,
            is_fragile=cautious is not None and cautious + self.log_prior_odds < self.log_odds_needed <= adjusted,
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


def _closed(interval: OpenInterval | None) -> Interval | None:
    if interval is None:
        return None
    low, high = interval
    return -inf if low is None else low, inf if high is None else high


def _tell_different_stories(main: Difference, average: Difference) -> bool:
    pairs = (main, average), (average, main)
    return any(not one.hdi[0] <= other.estimate <= one.hdi[1] for one, other in pairs)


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
