"""The question, and its answer in a few sentences."""

import re

from bayesbrief.report.sentences import page_one
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.levels import both_levels, distant_raw_gap, quotes_raw
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.sides import direction, sidedness
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import AnyComparison, Comparison, Difference
from bayesbrief.results.verdict import OPEN

SMALL_SAMPLE = 200
_NAME_AND_UNIT = re.compile(r"(.+?)(?:, in (.+)| \((?:in )?(.+)\))")


def question(voice: Voice) -> str:
    first = voice.results.comparisons[0]
    values = {
        **voice.names(first),
        "outcome": voice.outcome,
        "target": voice.level(first.levels.baseline) if voice.relation == "target" else None,
    }
    tags = voice.layout.scale, voice.relation, voice.several
    return voice.settings.question or say(voice.questions, *tags, **(values | voice.own_values(first)))


def headline(voice: Voice, comparison: AnyComparison) -> str:
    if not isinstance(comparison, Comparison) or comparison.verdict == "withheld":
        return say(page_one.WITHHELD, because=comparison.withheld_because)
    values = _values(voice, comparison)
    sentences = [_opening(voice, comparison, values)]
    if comparison.average and closes_with_average(comparison):
        sentences.append(average_sentence(voice, comparison, comparison.average))
    else:
        sentences.append(_closing(voice, comparison, values))
    if comparison.tail and closes_with_tail(comparison):
        sentences.append(tail_sentence(voice, comparison, comparison.tail))
    return " ".join(map(capitalised, sentences))


def closes_with_tail(comparison: Comparison) -> bool:
    """The index and notifications quote only the headline, so it holds whatever decides the advice."""
    return comparison.follows in ("weigh_tail", "keep_for_tail")


def closes_with_average(comparison: Comparison) -> bool:
    is_on_average = comparison.nuance in ("only_on_average", "perhaps_on_average")
    return comparison.verdict == "mixed" or (comparison.verdict == "unsettled" and is_on_average)


def average_sentence(voice: Voice, comparison: Comparison, average: Difference) -> str:
    return say(
        page_one.AVERAGE,
        sidedness(average.hdi),
        voice.relation,
        extremes="the other extreme cases" if voice.leaves_out_absurd else "the extreme cases",
        gap=_signed(voice, average.estimate, average.hdi),
        span=_span(voice, average.hdi),
        **voice.names(comparison),
    )


def likely(voice: Voice) -> str:
    return "very likely" if voice.settings.hdi_prob >= 0.9 else "probably"


def raw_gap_sentence(voice: Voice, comparison: Comparison) -> str | None:
    """Why the estimate is not the gap that a reader would work out from the data."""
    if (raw := distant_raw_gap(voice, comparison)) is None or voice.speaks_in_ratios:
        return None
    estimate, hdi = comparison.estimate, comparison.hdi
    is_informed = any(note.code == "informed_prior" for note in voice.results.notes)
    is_same_way = raw * estimate > 0
    return say(
        page_one.RAW_GAP,
        "informed" if is_informed else None,
        comparison.levels.statistic,
        "smaller" if is_same_way and abs(estimate) < abs(raw) else None,
        raw=voice.gap(raw, hdi) + (" the other way" if raw * estimate < 0 else ""),
        estimate=voice.first_of_two(estimate, hdi),
    )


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


def predictor_name(voice: Voice, predictor: str) -> str:
    """Without its unit."""
    named = _NAME_AND_UNIT.fullmatch(voice.name(predictor))
    return named[1] if named else voice.quoted(predictor)


def tail_sentence(voice: Voice, comparison: Comparison, tail: Difference) -> str:
    way, gap = direction(tail.estimate), voice.gap(tail.estimate, tail.hdi)
    return say(page_one.TAIL, comparison.follows, way=way, gap=gap, **voice.names(comparison))


def capitalised(text: str) -> str:
    """Leaves words such as pH and eGFR alone."""
    return text[0].upper() + text[1:] if text[:2].islower() else text


def _opening(voice: Voice, comparison: Comparison, values: dict[str, object]) -> str:
    stance = "found" if comparison.rule == "interval_only" else page_one.OPENING_OF[comparison.verdict]
    is_level = values["own_level"] == values["other_level"]
    tags = stance, voice.relation, "level" if is_level else None, voice.layout.link
    return say(voice.openings(comparison), *tags, **values)


def _closing(voice: Voice, comparison: Comparison, values: dict[str, object]) -> str:
    """What the likely range allows."""
    verdict = "leaning" if comparison.rule == "interval_only" else comparison.verdict
    closing = say(voice.closings(comparison), verdict, sidedness(comparison.hdi), voice.relation, **values)
    if not (voice.settings.asks_no_worse and comparison.verdict in (*OPEN, "no_worse")):
        return say(page_one.TOO_SMALL, verdict, comparison.nuance, closing=closing)
    return say(page_one.HARM, comparison.verdict, closing=closing, harm=voice.harm, margin=voice.margin(comparison))


def _values(voice: Voice, comparison: Comparison) -> dict[str, object]:
    hdi, estimate = comparison.hdi, comparison.estimate
    near, far = sorted(map(abs, hdi))
    usual: dict[str, object] = {
        **voice.names(comparison),
        "outcome": voice.outcome,
        "gap": _signed(voice, estimate, hdi),
        "size": voice.gap(estimate, hdi),
        "way": voice.way(estimate),
        "shift": "rise" if estimate > 0 else "fall",
        "each_step": each_step(voice, comparison.group),
        "predictor": predictor_name(voice, voice.settings.predictor or comparison.group),
        "doubt": _doubt(voice, comparison),
        "adjustment": voice.adjustment,
        "likely": likely(voice),
        "near": voice.first_of_two(near, hdi),
        "far": voice.gap(far, hdi),
        "high": voice.gap(hdi[1], hdi),
        "low": voice.first_of_two(hdi[0], hdi),
        "higher": voice.way(1),
        "lower": voice.way(-1),
    }
    return usual | _levels(voice, comparison) | voice.own_values(comparison)


def _doubt(voice: Voice, comparison: Comparison) -> str:
    if comparison.verdict != "unsettled" or comparison.rule == "interval_only" or closes_with_average(comparison):
        return ""
    is_small = voice.results.rows.observations <= SMALL_SAMPLE and not voice.cluster
    return say(page_one.DOUBT, "small" if is_small else None, sample_size=voice.sample_size)


def _levels(voice: Voice, comparison: Comparison) -> dict[str, str]:
    """A slope has none."""
    if voice.relation in ("slope", "slopes"):
        return {"own_level": "", "other_level": ""}
    own, other = both_levels(voice, comparison)
    is_raw = quotes_raw(voice, comparison)
    is_unlike_raw = not is_raw and distant_raw_gap(voice, comparison) is not None
    other_level = voice.level(other, None if voice.relation == "target" else comparison.hdi)
    return {
        "own_level": voice.level(own, comparison.hdi),
        "other_level": other_level,
        "other_briefly": other_level.partition(" ")[0],  # the unit has just been said
        "about": "" if is_raw else "about ",
        "estimated": "an estimated " if is_unlike_raw else "",
    }


def _signed(voice: Voice, value: float, like: Interval) -> str:
    return f"{voice.gap(value, like)} {voice.way(value)}"


def _span(voice: Voice, hdi: Interval) -> str:
    if hdi[0] < 0 < hdi[1]:
        return f"from {voice.first_of_two(hdi[0], hdi)} lower to {_signed(voice, hdi[1], hdi)}"
    near, far = sorted(hdi, key=abs)
    return f"from {voice.first_of_two(near, hdi)} to {_signed(voice, far, hdi)}"
