"""The one set of levels that page one quotes and draws. They differ by the gaps that it quotes, digit for digit."""

from dataclasses import dataclass

import numpy as np

from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison, Comparison
from bayesbrief.results.data import GroupSummary

TINY = 1e-9
NOTICEABLE = 0.2  # of the estimate, by which the raw gap may differ before a reader wonders why


@dataclass(frozen=True)
class Shown:
    levels: list[float]
    """The baseline's first, then one for each comparison."""
    is_estimated: bool
    """As against the raw figures."""


def shown_levels(voice: Voice, comparison: AnyComparison) -> Shown:
    """To the precision of `comparison`. Medians of posteriors do not add up, so one level anchors the others."""
    raw, estimates = raw_levels(voice), [each.estimate for each in voice.results.comparisons]
    if not isinstance(comparison, Comparison) or comparison.verdict == "withheld" or quotes_raw(voice, comparison):
        return Shown(raw, is_estimated=False)
    # A group whose own fit failed has only its raw gap.
    gaps = np.array([0, *(raw[row] - raw[0] if gap is None else gap for row, gap in enumerate(estimates, 1))])
    rounded_gaps = [_rounded(voice, gap, comparison) for gap in gaps]
    if voice.relation == "target":
        target = comparison.levels.baseline
        return Shown([target, target + rounded_gaps[1]], is_estimated=True)
    rounded_raw = np.array([_rounded(voice, level, comparison) for level in raw])
    is_adjusted = comparison.levels.is_adjusted or voice.relation == "slopes"
    is_extreme = voice.is_rate and not ((rounded_raw > TINY) & (rounded_raw < 1 - TINY)).all()
    if not (is_adjusted or is_extreme) and np.allclose(rounded_raw - rounded_raw[0], rounded_gaps, rtol=TINY, atol=0):
        return Shown(rounded_raw.tolist(), is_estimated=False)
    anchor = _baseline_level(voice, comparison, gaps)
    levels, exact = _rounded(voice, anchor, comparison) + np.array(rounded_gaps), anchor + gaps
    # Rounding must not turn a small level into nothing, nor a high rate into certainty.
    is_lost = (levels * np.sign(exact) < TINY * abs(exact)) | (voice.is_rate & (levels > 1 - TINY))
    return Shown(np.where(is_lost & (voice.relation != "slopes"), exact, levels).tolist(), is_estimated=True)


def both_levels(voice: Voice, comparison: Comparison) -> tuple[float, float]:
    """The group's and the baseline's."""
    levels = shown_levels(voice, comparison).levels
    return levels[_row(voice, comparison)], levels[0]


def quotes_raw(voice: Voice, comparison: Comparison) -> bool:
    """Readers can count shares for themselves. While no gap is claimed, those speak in place of a distant estimate."""
    return voice.is_rate and comparison.verdict == "unsettled" and distant_raw_gap(voice, comparison) is not None


def distant_raw_gap(voice: Voice, comparison: Comparison) -> float | None:
    """The gap between the raw figures, if it is far enough from the estimate to need a word."""
    if comparison.levels.is_adjusted or voice.relation in ("slope", "slopes"):
        return None
    raw = raw_levels(voice)
    gap = raw[_row(voice, comparison)] - raw[0]
    last_digit = 10.0 ** -voice.decimals(comparison.hdi) / voice.per_unit
    noticeable = max(NOTICEABLE * abs(comparison.estimate), 1.5 * last_digit)
    return gap if abs(gap - comparison.estimate) > noticeable else None


def raw_levels(voice: Voice) -> list[float]:
    first = voice.results.comparisons[0].levels
    levels = [_raw_level(group, first.statistic) for group in voice.results.plots.groups]
    return [first.baseline, *levels] if voice.relation == "target" else levels


def _raw_level(group: GroupSummary, statistic: str) -> float:
    level = {"median": group.median, "own": group.level}.get(statistic)
    return group.mean if level is None else level


def _row(voice: Voice, comparison: Comparison) -> int:
    return [each.group for each in voice.results.comparisons].index(comparison.group) + 1


def _baseline_level(voice: Voice, comparison: Comparison, gaps: np.ndarray) -> float:
    """Each group's fitted level implies one. The best known counts most, which keeps a rare event's above zero."""
    fitted = np.array([(each.estimate, *each.hdi) for each in voice.results.levels], float).reshape(-1, 3)
    if voice.relation == "slopes" or len(fitted) != len(gaps) or not np.isfinite(fitted).all():
        return comparison.levels.baseline
    if voice.relation == "change" and not fitted[0].any():  # only the change was fitted
        return float(np.mean(raw_levels(voice) - gaps))
    widths = fitted[:, 2] - fitted[:, 1]
    if not widths.all():
        return float((fitted[:, 0] - gaps)[widths.argmin()])
    anchor = np.average(fitted[:, 0] - gaps, weights=(widths.min() / widths) ** 2)
    if (fitted[:, 1] >= 0).all() and (anchor + gaps).min() <= 0:
        anchor = fitted[gaps.argmin(), 0] - gaps.min()
    if voice.is_rate and (anchor + gaps).max() >= 1:
        anchor = fitted[gaps.argmax(), 0] - gaps.max()
    return float(anchor)


def _rounded(voice: Voice, value: float, comparison: Comparison) -> float:
    return round(float(value) * voice.per_unit, voice.decimals(comparison.hdi)) / voice.per_unit
