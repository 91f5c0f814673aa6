"""The answer in a few words, with its direction."""

from bayesbrief.report.sentences import labels
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.headline import capitalised, predictor_name
from bayesbrief.report.words.levels import both_levels
from bayesbrief.report.words.numbers import listed
from bayesbrief.report.words.sides import direction
from bayesbrief.report.words.tone import harmed_despite_advice
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison, Comparison


def label(voice: Voice, comparison: AnyComparison) -> str:
    """An outcome that is part of a decision gives no advice of its own."""
    if not isinstance(comparison, Comparison):
        return say(labels.ANSWERS, "withheld")
    values, settings = _values(voice, comparison), voice.settings
    if harmed := harmed_despite_advice(voice.results):
        segments = listed(list(map(voice.quoted, harmed)), most=3)
        return say(labels.HARMED_SEGMENT, column=voice.quoted(settings.by or ""), segments=segments, **values)
    if comparison.follows in labels.CHOICES and not voice.results.part_of:
        return say(labels.CHOICES, comparison.follows, **values)
    news = None
    if settings.better:
        news = "good" if comparison.estimate * settings.good_side > 0 else "bad"
    tags = (
        comparison.verdict,
        voice.relation,
        comparison.nuance,
        "may_harm" if settings.asks_no_worse else None,
        comparison.answers.existence if comparison.answers else None,
        "finished" if settings.finished else None,
        voice.several,
        news,
    )
    finding, hint = (say(slot, voice.relation, news, **values) for slot in (labels.FINDING, labels.HINT))
    return capitalised(say(labels.ANSWERS, *tags, finding=finding, hint=hint, **values))


def _values(voice: Voice, comparison: Comparison) -> dict[str, str]:
    estimate = comparison.estimate
    return voice.names(comparison) | {
        "measure": voice.measure,
        "predictor": predictor_name(voice, voice.settings.predictor or ""),
        "way": voice.way(estimate),
        "opposite": voice.way(-estimate),
        "average_way": voice.way(comparison.average.estimate if comparison.average else estimate),
        "side": "above" if estimate > 0 else "below",
        "move": "rise" if estimate > 0 else "fall",
        "moves": "rises" if estimate > 0 else "falls",
        "pace": _pace(voice, comparison) if voice.relation == "slopes" else "",
    }


def _pace(voice: Voice, comparison: Comparison) -> str:
    trends = both_levels(voice, comparison)
    tags = "both_rise" if min(trends) >= 0 else None, "both_fall" if max(trends) <= 0 else None
    return say(labels.PACE, *tags, direction(comparison.estimate))
