"""Whether the answer would change, and why."""

from collections import defaultdict
from math import log
from typing import NamedTuple

from bayesbrief.report.sentences import sensitivity as sentences
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.answers import standing
from bayesbrief.report.words.explanations import variant_in_words
from bayesbrief.report.words.numbers import counted, rough
from bayesbrief.report.words.sides import spans_zero
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import Comparison, Decision, Judgement
from bayesbrief.results.sensitivity import JudgedVariant, JudgedWidth
from bayesbrief.results.verdict import SETTLED

type Trial = JudgedWidth | JudgedVariant


class TrialRow(NamedTuple):
    label: str
    judged: Judgement
    moves: bool


def tipping_points(voice: Voice, comparison: Comparison) -> str:
    sensitivity = voice.results.sensitivity
    tried: list[Trial] = [*(each for each in sensitivity.prior_widths if each.factor != 1), *sensitivity.variants]
    moved = sum(each.verdict != comparison.verdict for each in tried)
    tags = "tips" if moved else None, "holds" if tried else "untried"
    values = {"verdict": _named(voice, comparison), "moved": moved, "tried": counted(len(tried), "other assumption")}
    return " ".join([say(sentences.SUMMARY, *tags, **values), *_turns(voice, comparison)])


def bar_sentence(voice: Voice, comparison: Comparison) -> str:
    """How the answer depends on the smallest size that matters."""
    ropes = voice.results.sensitivity.ropes
    if not ropes or comparison.verdict == "mixed" or voice.settings.asks_no_worse:
        return ""
    below = ropes.matters_below if comparison.verdict in SETTLED else None
    above = ropes.negligible_above
    return say(
        sentences.BAR,
        None if below is None else "clears",
        None if above is None else "dismissed",
        below=voice.gap(below or 0, comparison.hdi),
        above=voice.gap(above or 0, comparison.hdi),
        difference="change with each step" if voice.relation == "slope" else voice.difference,
    )


def trial_rows(voice: Voice, comparison: Comparison) -> list[TrialRow]:
    """What the plots show: the answer as reported, and then each trial that the sentences could name."""
    rows = [
        TrialRow(_described(voice, each, sentences.ROW), each, each.verdict != comparison.verdict)
        for each in _telling_trials(voice, comparison)
    ]
    return [TrialRow(say(sentences.ROW, "reported"), comparison, False), *rows]


def _telling_trials(voice: Voice, comparison: Comparison) -> list[Trial]:
    """On each side, the nearest width of prior that moves the verdict or else the furthest; then every variant."""
    sensitivity = voice.results.sensitivity
    narrower = [each for each in reversed(sensitivity.prior_widths) if each.factor < 1]
    wider = [each for each in sensitivity.prior_widths if each.factor > 1]
    widths = [
        next((each for each in side if each.verdict != comparison.verdict), side[-1])
        for side in (narrower, wider)
        if side
    ]
    return [*widths, *sensitivity.variants]


def _turns(voice: Voice, comparison: Comparison) -> list[str]:
    """The first trial of each sort that gives another verdict. Those that do so for one reason share a sentence."""
    first_of_sort: dict[str, Trial] = {}
    for trial in _telling_trials(voice, comparison):
        if trial.verdict != comparison.verdict:
            first_of_sort.setdefault(_sort(trial), trial)
    needed, causes = voice.settings.odds_needed, defaultdict(list)
    for trial in first_of_sort.values():
        why = _reason(comparison, trial, log(needed))
        reason = say(sentences.REASON, why, difference=voice.difference, needed=rough(needed, 3))
        causes[_named(voice, trial), reason].append(_described(voice, trial, sentences.CAUSE))
    return [
        say(sentences.TURN, verdict=verdict, causes=", or ".join(each), reason=reason)
        for (verdict, reason), each in causes.items()
    ]


def _reason(reported: Judgement, trial: Judgement, log_odds_needed: float) -> str:
    """The first test of the verdict's table on which the two differ."""
    verdicts = {trial.verdict, reported.verdict}
    is_strong, was_strong = ((each.log_bf10 or 0) >= log_odds_needed for each in (trial, reported))
    if "withheld" in verdicts:
        return "withheld"
    if "mixed" in verdicts:
        return "opposed" if trial.verdict == "mixed" else "agreed"
    if "negligible" in verdicts:
        return "inside" if trial.verdict == "negligible" else "outside"
    is_about_odds = "different" in verdicts and is_strong != was_strong
    if "no_worse" in verdicts and "matters" not in verdicts and not is_about_odds:
        return "harmless" if trial.verdict == "no_worse" else "harmful"
    if spans_zero(trial.hdi) != spans_zero(reported.hdi):
        return "spans_zero" if spans_zero(trial.hdi) else "clears_zero"
    if trial.is_fragile and not reported.is_fragile:
        return "fragile"
    if is_strong != was_strong or reported.is_fragile:
        return "stronger" if is_strong else "weaker"
    if "matters" in verdicts:
        return "clears_band" if trial.verdict == "matters" else "touches_band"
    return "for" if trial.verdict == "leaning" else "against"


def _sort(trial: Trial) -> str:
    if isinstance(trial, JudgedVariant):
        return trial.change
    return "narrower" if trial.factor < 1 else "wider"


def _described(voice: Voice, trial: Trial, slot: Slot) -> str:
    if isinstance(trial, JudgedVariant):
        return variant_in_words(voice, trial, slot)
    return say(slot, _sort(trial), times=rough(max(trial.factor, 1 / trial.factor)), difference=voice.difference)


def _named(voice: Voice, decision: Decision) -> str:
    return f"“{standing(voice, decision).lower()}”"
