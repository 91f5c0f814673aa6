"""The question, and its answer in a few sentences."""

from bayesbrief.report.sentences import page_one
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import AnyComparison, Comparison, Difference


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
    return f"{'very likely' if probability >= 0.9 else 'probably'} ({100 * probability:g}%)"


def direction(value: float) -> str:
    return "higher" if value > 0 else "lower"


def _opening(voice: Voice, comparison: Comparison) -> str:
    tags = page_one.OPENING_OF[comparison.verdict], voice.relation, voice.layout.link
    return _capitalised(say(voice.openings(comparison), *tags, **_values(voice, comparison)))


def _closing(voice: Voice, comparison: Comparison) -> str:
    tags = comparison.verdict, comparison.nuance, comparison.rule, voice.relation
    return say(voice.closings, *tags, **_values(voice, comparison))


def _values(voice: Voice, comparison: Comparison) -> dict[str, object]:
    near, far = sorted(map(abs, comparison.hdi))
    usual: dict[str, object] = {
        **voice.names(comparison),
        "outcome": voice.outcome,
        "against": _against(voice, comparison),
        "gap": _signed(voice, comparison.estimate, comparison.hdi),
        "span": _span(voice, comparison.hdi),
        "step": rough(voice.step),
        "adjustment": voice.adjustment,
        "facts": voice.layout.facts,
        "likely": likely(voice),
        "near": voice.first_of_two(near, comparison.hdi),
        "far": voice.gap(far, comparison.hdi),
    }
    return usual | voice.own_values(comparison)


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
    if voice.relation == "slope":
        return None
    level = voice.level(comparison.levels.baseline, None if voice.relation == "target" else comparison.hdi)
    if comparison.levels.is_adjusted:
        return f"{voice.baseline(comparison)} ({level} after adjusting)"
    return f"{voice.baseline(comparison)} ({level})"


def _capitalised(text: str) -> str:
    """Leaves words such as pH and eGFR alone."""
    return text[0].upper() + text[1:] if text[:2].islower() else text
