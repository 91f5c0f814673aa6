"""The question, and its answer in a few sentences."""

import re

from bayesbrief.report.sentences import page_one
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import AnyComparison, Comparison, Difference
from bayesbrief.results.verdict import OPEN

NOTICEABLE = 0.25  # of the estimate, by which the gap seen may differ before a reader wonders why
_NAME_AND_UNIT = re.compile(r"(.+?)(?:, in (.+)| \((?:in )?(.+)\))")


def question(voice: Voice) -> str:
    first = voice.results.comparisons[0]
    values = {
        "outcome": voice.outcome,
        "group": voice.quoted(first.group),
        "baseline": voice.baseline(first),
        "target": voice.level(first.levels.baseline) if voice.relation == "target" else None,
        "facts": voice.layout.facts,
    }
    tags = voice.layout.scale, voice.relation, voice.several
    return voice.settings.question or say(voice.questions, *tags, **values | voice.own_values(first))


def headline(voice: Voice, comparison: AnyComparison) -> str:
    if not isinstance(comparison, Comparison) or comparison.verdict == "withheld":
        return say(page_one.WITHHELD, because=comparison.withheld_because)
    sentences = [_opening(voice, comparison)]
    if comparison.average and closes_with_average(comparison):
        sentences.append(average_sentence(voice, comparison.average))
    else:
        sentences.append(_closing(voice, comparison))
    if comparison.tail and closes_with_tail(comparison):
        sentences.append(tail_sentence(voice, comparison, comparison.tail))
    return " ".join(sentences)


def closes_with_tail(comparison: Comparison) -> bool:
    """The index and notifications quote only the headline, so it holds whatever decides the advice."""
    return comparison.follows in ("weigh_tail", "keep_for_tail")


def closes_with_average(comparison: Comparison) -> bool:
    is_on_average = comparison.nuance in ("only_on_average", "perhaps_on_average")
    return comparison.verdict == "mixed" or (comparison.verdict == "unsettled" and is_on_average)


def average_sentence(voice: Voice, average: Difference) -> str:
    return say(
        page_one.AVERAGE,
        "either_way" if average.hdi[0] <= 0 <= average.hdi[1] else "one_way",
        voice.relation,
        extremes="the other extreme cases" if voice.leaves_out_absurd else "the extreme cases",
        gap=_signed(voice, average.estimate, average.hdi),
        span=_span(voice, average.hdi),
    )


def likely(voice: Voice) -> str:
    probability = voice.settings.hdi_prob
    return f"{'very likely' if probability >= 0.9 else 'probably'} ({100 * probability:g}% chance)"


def direction(value: float) -> str:
    return "higher" if value > 0 else "lower"


def gap_seen_sentence(voice: Voice, comparison: Comparison) -> str | None:
    """Why the levels that the headline quotes are not as far apart as its estimate."""
    levels, estimate = comparison.levels, comparison.estimate
    if _stance(voice, comparison) not in ("found", "leaning") or not _quotes_levels(voice, comparison):
        return None
    seen = levels.group - levels.baseline
    last_digit = 10.0 ** -voice.decimals(comparison.hdi) / voice.per_unit
    if abs(seen - estimate) <= max(NOTICEABLE * abs(estimate), 1.5 * last_digit):
        return None
    is_smaller = abs(estimate) < abs(seen) and not levels.is_adjusted
    tags = levels.statistic, "smaller" if is_smaller else None
    return say(page_one.GAP_SEEN, *tags, seen=voice.gap(seen, comparison.hdi))


def _stance(voice: Voice, comparison: Comparison) -> str:
    """Which opening it gets."""
    if comparison.rule == "interval_only":
        return "leaning"
    is_plain = not closes_with_average(comparison) and not voice.settings.asks_no_worse
    if comparison.verdict == "unsettled" and is_plain and _quotes_levels(voice, comparison):
        return "seen"
    return page_one.OPENING_OF[comparison.verdict]


def _quotes_levels(voice: Voice, comparison: Comparison) -> bool:
    is_every_case = voice.is_rate and 1 in (comparison.levels.group, comparison.levels.baseline)
    return "seen" in voice.openings(comparison) and voice.relation != "target" and not is_every_case


def _opening(voice: Voice, comparison: Comparison) -> str:
    tags = _stance(voice, comparison), voice.relation, voice.layout.link
    return _capitalised(say(voice.openings(comparison), *tags, **_values(voice, comparison)))


def _closing(voice: Voice, comparison: Comparison) -> str:
    stance, values = _stance(voice, comparison), _values(voice, comparison)
    if voice.settings.asks_no_worse and comparison.verdict in (*OPEN, "no_worse"):
        return say(page_one.HARM, comparison.verdict, harm=voice.harm, margin=voice.margin(comparison))
    if stance == "seen":
        low, high = comparison.hdi
        ends = {"high": voice.gap(high, comparison.hdi), "low": voice.first_of_two(low, comparison.hdi)}
        return say(page_one.EITHER_WAY, comparison.nuance, **ends, **values)
    verdict = "leaning" if stance == "leaning" else comparison.verdict
    return say(voice.closings, verdict, comparison.nuance, voice.relation, **values)


def _values(voice: Voice, comparison: Comparison) -> dict[str, object]:
    near, far = sorted(map(abs, comparison.hdi))
    usual: dict[str, object] = {
        **voice.names(comparison),
        "outcome": voice.outcome,
        "against": _against(voice, comparison),
        "gap": _signed(voice, comparison.estimate, comparison.hdi),
        "span": _span(voice, comparison.hdi),
        "step": rough(voice.step),
        "each_step": each_step(voice, comparison.group),
        "sample_size": voice.sample_size,
        "adjustment": voice.adjustment,
        "facts": voice.layout.facts,
        "likely": likely(voice),
        "near": voice.first_of_two(near, comparison.hdi),
        "far": voice.gap(far, comparison.hdi),
    }
    return usual | _levels(voice, comparison) | voice.own_values(comparison)


def _levels(voice: Voice, comparison: Comparison) -> dict[str, str]:
    """Beside an estimate, only if they lie the same way round."""
    levels, hdi = comparison.levels, comparison.hdi
    if not _quotes_levels(voice, comparison):
        return {"levels": ""}
    own, other = voice.level(levels.group, hdi), voice.level(levels.baseline, hdi)
    agree = (levels.group - levels.baseline) * comparison.estimate > 0 and own != other
    briefly = other.partition(" ")[0]  # the unit has just been said
    both = say(page_one.LEVELS, "adjusted" if levels.is_adjusted else None, own=own, other=briefly)
    return {"own_level": own, "other_level": other, "levels": both if agree else ""}


def each_step(voice: Voice, predictor: str) -> str:
    """A label such as `weight, in 1,000 lb` or `dose (mg)` says what a step is."""
    step, named = rough(voice.step), _NAME_AND_UNIT.fullmatch(voice.name(predictor))
    unit = (named[2] or named[3]) if named else ""
    amount = None
    if unit[:1].isdigit() and voice.step == 1:
        amount = unit
    elif unit.isalpha() and not (voice.step == 1 and unit.endswith("s")):
        amount = f"{step} {unit}"
    values = {"amount": amount, "name": named and named[1], "step": step, "group": voice.quoted(predictor)}
    return say(page_one.EACH_STEP, "unit" if amount else None, **values)


def tail_sentence(voice: Voice, comparison: Comparison, tail: Difference) -> str:
    way, gap = direction(tail.estimate), voice.gap(tail.estimate, tail.hdi)
    return say(page_one.TAIL, comparison.follows, way=way, gap=gap, **voice.names(comparison))


def _signed(voice: Voice, value: float, like: Interval) -> str:
    return f"{voice.gap(value, like)} {direction(value)}"


def _span(voice: Voice, hdi: Interval) -> str:
    if hdi[0] < 0 < hdi[1]:
        return f"from {voice.first_of_two(hdi[0], hdi)} lower to {_signed(voice, hdi[1], hdi)}"
    near, far = sorted(hdi, key=abs)
    return f"from {voice.first_of_two(near, hdi)} to {_signed(voice, far, hdi)}"


def _against(voice: Voice, comparison: Comparison) -> str | None:
    """The baseline with its level. A slope has neither."""
    if voice.relation in ("slope", "slopes"):
        return None
    level = voice.level(comparison.levels.baseline, None if voice.relation == "target" else comparison.hdi)
    tags = voice.relation, "adjusted" if comparison.levels.is_adjusted else None, comparison.levels.statistic
    return say(page_one.AGAINST, *tags, baseline=voice.baseline(comparison), level=level)


def _capitalised(text: str) -> str:
    """Leaves words such as pH and eGFR alone."""
    return text[0].upper() + text[1:] if text[:2].islower() else text
