"""Whether the answer would change: with other assumptions, other rows or more of them."""

from bayesbrief.results.base import Frozen, Interval, Number, if_any
from bayesbrief.results.comparison import Estimate, Judgement
from bayesbrief.results.fit import VariantChange
from bayesbrief.results.verdict import Verdict


class JudgedWidth(Judgement):
    factor: float


class JudgedVariant(Judgement):
    change: VariantChange
    likelihood: str | None = if_any()
    count: int | None = if_any()
    rows: list[str] | None = if_any()


class JudgedLook(Judgement):
    n: int
    until: str | None


class SegmentEstimate(Frozen):
    """A segment gets no verdict, but harm in one is named."""

    label: str | None
    """None for the rows that have no label, until the report has named them."""
    n: int
    estimate: float | None
    hdi: Interval | None
    log_bf10: Number = None
    """After the discount for the number of segments and comparisons."""
    pooled: Estimate | None = None
    """Drawn towards the other segments, as far as chance could explain the gaps between them."""
    is_harmed: bool = False


class Interaction(Frozen):
    """Whether the difference depends on the segment."""

    log_bf10: Number
    is_claimed: bool


class RopeVerdict(Frozen):
    rope: Interval
    verdict: Verdict


class AcrossRopes(Frozen):
    verdicts: list[RopeVerdict]
    matters_below: Number
    negligible_above: Number


class Sensitivity(Frozen):
    prior_widths: list[JudgedWidth]
    variants: list[JudgedVariant]
    ropes: AcrossRopes | None


class Forecast(Frozen):
    more: int
    chance: float
    is_enough: bool
    has_small_group: bool = False
    """Whether fewer would do if they went to the smaller of two groups."""
    days: float | None = if_any()
    """How long `more` would take at the rate so far, where rows are dated."""


class ModelFit(Frozen):
    """Whether the most probable model could have produced the data."""

    line_bends: bool
    misses: list[str | None]
    """The groups whose range it does not reproduce; null for data without groups."""
