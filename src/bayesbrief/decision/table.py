"""From numbers to a verdict. The first rule that fits decides."""

from typing import NamedTuple

from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import Difference
from bayesbrief.results.verdict import LOG_STRONG, Rule, Side, Verdict


class Ruling(NamedTuple):
    verdict: Verdict
    rule: Rule


def decide(
    hdi: Interval,
    log_bf10: float | None,
    rope: Interval | None,
    *,
    is_sound: bool = True,
    average_hdi: Interval | None = None,
    prior_free: Interval | None = None,
    is_fragile: bool = False,
    size_hdi: Interval | None = None,
    log_odds_needed: float = LOG_STRONG,
    no_worse_side: int = 0,
    harm_is_open: bool = False,
) -> Ruling:
    """`rope` is only ever the user's. Give `average_hdi` when the user named no focus.

    `size_hdi` is held against the ROPE in place of `hdi`, when the ROPE is of ratios. When the goal is to be no
    worse, give the good side as `no_worse_side` if harm is ruled out, and otherwise set `harm_is_open`.
    """
    size_hdi = size_hdi or hdi
    if not is_sound:
        return Ruling("withheld", "unsound")
    if average_hdi and side_of(hdi) * side_of(average_hdi) < 0:
        return Ruling("mixed", "opposite_signs")
    is_small = rope and all(is_inside(interval, rope) for interval in (size_hdi, average_hdi, prior_free) if interval)
    if is_small and not harm_is_open:
        ruling = Ruling("negligible", "inside_rope")
    else:
        ruling = _by_strength(hdi, size_hdi, log_bf10, rope, is_fragile, log_odds_needed)
    is_real_loss = ruling.verdict == "different" and side_of(hdi) != no_worse_side
    if no_worse_side and ruling.verdict != "matters" and not is_real_loss:
        return Ruling("no_worse", "harm_ruled_out")
    return ruling


def _by_strength(
    hdi: Interval, size_hdi: Interval, log_bf10: float | None, rope: Interval | None, is_fragile: bool, needed: float
) -> Ruling:
    if log_bf10 is None:
        return Ruling("withheld", "no_null_model")
    if not side_of(hdi):
        return Ruling("unsettled", "spans_zero")
    is_strong = log_bf10 >= needed and not is_fragile
    if is_strong and rope and side_of(size_hdi, rope):
        return Ruling("matters", "strong_beyond_rope")
    if is_strong:
        return Ruling("different", "strong")
    if log_bf10 >= 0:
        return Ruling("leaning", "weak")
    return Ruling("unsettled", "interval_only")


def is_real(difference: Difference, log_odds_needed: float = LOG_STRONG) -> bool:
    """Whether a difference would be claimed, whatever the ROPE."""
    hdi, log_bf10 = difference.hdi, difference.log_bf10
    return _by_strength(hdi, hdi, log_bf10, None, difference.is_fragile, log_odds_needed).verdict == "different"


def side_of(interval: Interval, band: Interval = (0, 0)) -> Side:
    """1 if wholly above the band, -1 if wholly below, else 0."""
    if interval[0] > band[1]:
        return 1
    return -1 if interval[1] < band[0] else 0


def is_inside(interval: Interval, band: Interval) -> bool:
    return band[0] <= interval[0] and interval[1] <= band[1]
