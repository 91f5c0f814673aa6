"""Each contrast, judged on its own."""

from dataclasses import replace
from math import exp, log

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.rope import parse_rope
from bayesbrief.decision.action import is_claimed
from bayesbrief.decision.judge import Judge, ratio_hdi
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.comparison import (
    AnyComparison,
    Compared,
    Comparison,
    Directions,
    Estimate,
    FailedComparison,
    NamedRatio,
    OneSided,
)
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Contrast, Ratio, StoredPosterior
from bayesbrief.results.verdict import CLAIMS


def judge_contrast(contrast: Contrast, judge: Judge, analysis: Analysis) -> AnyComparison:
    rope, evidence = judge.rope or (-contrast.conventional_rope, contrast.conventional_rope), contrast.evidence
    unjudged = Compared(
        group=contrast.group,
        baseline=contrast.baseline,
        estimand=contrast.estimand,
        levels=contrast.levels,
        rope=rope,
        rope_is_conventional=judge.rope is None,
        verdict="withheld",
        rule="unsound",
    )
    if isinstance(evidence, Finding):
        return FailedComparison(**dict(unjudged.changed(withheld_for=list(judge.data_problems) or [evidence])))
    judged, posterior = judge(evidence), Posterior.from_stored(evidence.main.posterior)
    size = judge.size_posterior(evidence.main)
    below, above = size.p_below(rope[0]), size.p_above(rope[1])
    comparison = Comparison(
        **dict(unjudged) | dict(judged),
        p_below_rope=below,
        p_in_rope=max(0.0, 1 - below - above),
        p_above_rope=above,
        p_higher=posterior.p_above(0),
        p_lower=posterior.p_below(0),
        curve=posterior.curve(),
    )
    share, tail = contrast.non_zero_share, None
    if contrast.tail and not judge.has_focus:
        tail = replace(judge, ratio_of=None, has_focus=True, asks_no_worse=False)(contrast.tail)
    relative = evidence.main.relative if contrast.has_percentage else None
    return _with_bayes_factor(comparison, contrast, analysis).changed(
        share_of_baseline=judged.estimate / contrast.levels.baseline if contrast.has_percentage else None,
        rules_out_harm=judged.verdict != "withheld" and judge.rules_out_harm(evidence),
        p_harm=judge.p_harm(evidence),
        prior=evidence.main.prior,
        prior_free_interval=evidence.prior_free,
        quantities={name: estimate_of(each, judge.hdi_prob) for name, each in contrast.quantities.items()},
        non_zero_share=replace(judge, rope=None)(share) if share else None,
        ratio=_ratio(contrast.ratio, judge.hdi_prob) if contrast.ratio else None,
        lift=_lift(relative, judge.hdi_prob) if relative else None,
        ratio_rope=parse_rope(analysis.rope).ratios if analysis.rope else None,
        tail=tail,
        tail_differs=tail is not None and tail.verdict in CLAIMS and not is_claimed(judged, tail.side),
    )


def estimate_of(stored: StoredPosterior, hdi_prob: float) -> Estimate:
    posterior = Posterior.from_stored(stored)
    return Estimate(estimate=posterior.median, hdi=posterior.hdi(hdi_prob))


def _ratio(ratio: Ratio, hdi_prob: float) -> NamedRatio:
    logs = Posterior.from_stored(ratio.log_posterior)
    estimate, low, high = (exp(min(value, 700)) for value in (logs.median, *logs.hdi(hdi_prob)))
    return NamedRatio(name=ratio.name, estimate=estimate, hdi=(low, high))


def _lift(relative: StoredPosterior, hdi_prob: float) -> Estimate:
    ratios = Posterior.from_stored(relative)
    low, high = ratio_hdi(ratios, hdi_prob)
    return Estimate(estimate=ratios.median - 1, hdi=(low - 1, high - 1))


def _with_bayes_factor(comparison: Comparison, contrast: Contrast, analysis: Analysis) -> Comparison:
    log_bf10, prior, one_sided = comparison.log_bf10, contrast.prior_p_difference, None
    if log_bf10 is None:
        return comparison
    differs = _probability(log_bf10 + log(prior / (1 - prior)))
    if contrast.log_side_ratio is not None:
        one_sided = OneSided(hypothesis=analysis.hypothesis, log_bf10=log_bf10 + contrast.log_side_ratio)
    return comparison.changed(
        directions=Directions(
            higher=differs * comparison.p_higher, equal=1 - differs, lower=differs * comparison.p_lower
        ),
        prior_needed=_probability(log(analysis.odds_needed) - log_bf10),
        one_sided=one_sided,
    )


def _probability(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 700)))
