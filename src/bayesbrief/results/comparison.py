"""Evidence, judged by the analyst's standards."""

from typing import Literal

from bayesbrief.results.base import Frozen, Interval, Number, OpenInterval
from bayesbrief.results.effect_prior import EffectPrior
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import EstimandKey, Levels
from bayesbrief.results.models import Curve
from bayesbrief.results.verdict import Action, Follows, Nuance, Rule, ShortAnswers, Side, Verdict


class Estimate(Frozen):
    estimate: Number
    hdi: OpenInterval


class NamedRatio(Estimate):
    name: str


class Difference(Frozen):
    estimate: float
    hdi: Interval
    log_bf10: Number
    """After the discount for the number of comparisons."""
    log_bf10_unadjusted: Number
    is_fragile: bool
    """Whether the evidence is strong only if a small group is no noisier than it looks."""


class Decision(Frozen):
    verdict: Verdict
    rule: Rule | None = None
    """The row of the table that fired. Release 0.1 did not store it."""
    side: Side = 0
    """1 for higher and -1 for lower, when the verdict points one way."""
    nuance: Nuance | None = None
    withheld_for: list[Finding] = []
    withheld_because: str | None = None
    """The same in words, once the report has worded it."""


class Judgement(Decision, Difference):
    """Of the main fit or of any refit."""

    average: Difference | None = None
    averages_differ: bool = False
    """Whether the typical and the average difference tell different stories."""


class Directions(Frozen):
    higher: float
    equal: float
    lower: float


class OneSided(Frozen):
    hypothesis: Literal["higher", "lower"]
    log_bf10: Number


class ScaledDifference(Frozen):
    estimate: float
    hdi: Interval
    is_of_average: bool
    """Whether it scales the average, while the comparison's own estimate is of the typical case."""


class Risk(Frozen):
    """If the two differ: the chance that each is the better, and the expected loss from choosing it."""

    p_group_better: float
    p_baseline_better: float
    loss_with_group: float
    loss_with_baseline: float
    favours_group: bool
    """Whether the group is the better bet."""


class Compared(Decision):
    """What a comparison has even when its fit failed."""

    group: str
    baseline: str | None
    estimand: EstimandKey
    levels: Levels
    rope: Interval
    rope_is_conventional: bool
    answers: ShortAnswers | None = None
    follows: Follows | None = None
    action: Action | None = None
    """Of this outcome alone."""
    rules_out_harm: bool = False
    """Whether every 95% interval stops short of the harmful end of the ROPE."""
    p_harm: float | None = None
    """The probability beyond that end."""
    risk: Risk | None = None
    """While the action is to wait."""
    impact: ScaledDifference | None = None
    """Null too where the effect clearly varies between clusters."""
    headline: str = ""
    """Empty until the report has worded it."""
    share_of_baseline: Number = None
    prior_free_interval: OpenInterval | None = None
    directions: Directions | None = None
    prior_needed: Number = None
    """The smallest prior probability of a difference at which its posterior odds reach `odds_needed`."""
    prior: EffectPrior | None = None
    """The width that the Bayes factor used, unless the analyst stated it."""
    one_sided: OneSided | None = None
    quantities: dict[str, Estimate] = {}
    non_zero_share: Judgement | None = None
    ratio: NamedRatio | None = None
    lift: Estimate | None = None
    """The difference as a share of the baseline's level, where that has a true zero."""
    ratio_rope: Interval | None = None
    """Where the ROPE is judged on the group's level over the baseline's."""
    tail: Judgement | None = None
    """Of the 95th percentile, where it may differ."""
    tail_differs: bool = False
    """Whether it clearly moved, and the typical case did not clearly move the same way."""


class Comparison(Compared, Judgement):
    p_below_rope: float
    p_in_rope: float
    p_above_rope: float
    p_higher: float
    p_lower: float
    curve: Curve


class FailedComparison(Compared):
    """Its fit failed its checks, so it has a comparison's keys but no numbers."""

    estimate: None = None
    hdi: None = None
    log_bf10: None = None
    log_bf10_unadjusted: None = None
    is_fragile: bool = False
    average: None = None
    p_below_rope: None = None
    p_in_rope: None = None
    p_above_rope: None = None
    p_higher: None = None
    p_lower: None = None
    curve: None = None


type AnyComparison = Comparison | FailedComparison
