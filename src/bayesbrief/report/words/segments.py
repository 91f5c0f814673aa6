"""What the pages say about segments."""

from bayesbrief.report.sentences import segments
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.numbers import listed, odds
from bayesbrief.report.words.sides import direction, favoured_if_any
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import Compared

MOST_NAMED = 4


def interaction_sentences(voice: Voice) -> str:
    interaction, lead = voice.results.interaction, voice.results.comparisons[voice.results.featured]
    if not interaction or (log_bf10 := interaction.log_bf10) is None:
        return say(segments.WEIGHING, "unknown", **_names(voice))
    favoured = "claimed" if interaction.is_claimed else favoured_if_any(log_bf10)
    weighing = say(segments.WEIGHING, favoured, odds=odds(log_bf10), **_names(voice))
    return f"{weighing} {say(segments.SCALE, ratio=lead.ratio.name)}" if lead.ratio else weighing


def harm_sentence(voice: Voice, comparison: Compared) -> str | None:
    results = voice.results
    is_leading = comparison.group == results.comparisons[results.featured].group
    own = results.segments if is_leading else (results.other_harms or {}).get(comparison.group, [])
    harmed = [(each.label, each.estimate or 0, each.hdi) for each in own if each.is_harmed]
    named = [
        say(segments.HARMED, label=voice.quoted(label or ""), gap=voice.gap(estimate, hdi), way=direction(estimate))
        for label, estimate, hdi in sorted(harmed, key=lambda each: -abs(each[1]))
    ]
    if not named:
        return None
    return say(
        segments.HARM, voice.relation, where=listed(named, MOST_NAMED), **voice.names(comparison) | _names(voice)
    )


def depends_sentence(voice: Voice) -> str | None:
    results = voice.results
    if not (results.interaction and results.interaction.is_claimed):
        return None
    pooled = [(each.pooled.estimate or 0, each.label or "", each.hdi) for each in results.segments if each.pooled]
    (low, lowest, like), (high, highest, _) = min(pooled), max(pooled)
    low_words, high_words = (f"{voice.gap(each, like)} {direction(each)}" for each in (low, high))
    ends = {"low": low_words, "high": high_words, "lowest": voice.quoted(lowest), "highest": voice.quoted(highest)}
    return say(segments.DEPENDS, **ends, **_names(voice))


def _names(voice: Voice) -> dict[str, str]:
    return {"column": voice.quoted(voice.settings.by or ""), "difference": voice.difference}
