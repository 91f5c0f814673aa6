"""The decision page of an analysis with several outcomes."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from bayesbrief.config.project import ReportStyle
from bayesbrief.report.interval_plot import IntervalPlot, interval_plot
from bayesbrief.report.pages import Document, render_document
from bayesbrief.report.sentences import experiment as sentences
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words import about_data, stakes
from bayesbrief.report.words import experiment as words
from bayesbrief.report.words.tone import tone
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.analysis import Results
from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.experiment import ExperimentResults


@dataclass(frozen=True)
class Figures:
    """The numbers of one row of the table."""

    change: str
    levels: str | None
    range: str
    lift: str | None
    bar: str
    plot: IntervalPlot


def render_decision(decision: ExperimentResults, results: Mapping[str, Results], style: ReportStyle) -> Document:
    told = words.told_of(decision, decision.leading, results)
    voices = [each.voice for each in (told[decision.primary], *told) if each.voice]
    # As on a withheld report, nothing that people could act on.
    shows_numbers = decision.decision.action != "fix_data"
    secondaries = sum(each.role == "secondary" for each in decision.outcomes)
    return render_document(
        "decision.html",
        style,
        results=decision,
        voice=voices[0],
        tone=tone(decision),
        rows=[
            (each, _figures(each.voice, each.comparison) if shows_numbers and each.voice and each.comparison else None)
            for each in told
        ],
        shows_numbers=shows_numbers,
        roles=sentences.ROLES,
        link=quote,
        findings=list(words.further_findings(decision, told)),
        cautions=words.cautions(told),
        how_sure=words.how_sure(decision, told),
        follows=words.what_follows(decision, told),
        discount=say(sentences.DISCOUNTED, count=secondaries) if secondaries > 1 else None,
        changes=words.changes_sentences(decision),
        ignored=sorted({alarm.code for each in results.values() for alarm in each.ignored}),
        about_data=about_data,
    )


def _figures(voice: Voice, comparison: Comparison) -> Figures:
    hdi, lift = comparison.hdi, None
    is_nil = not round(comparison.estimate * voice.per_unit, voice.decimals(hdi))
    if bounded := stakes.bounded_lift(comparison):
        estimate, low, high = (
            _signed(share, stakes.percentage(abs(share), bounded[1])) for share in (bounded[0], *bounded[1])
        )
        lift = say(
            sentences.LIFT, lift="About 0%" if is_nil else estimate, range=say(sentences.RANGE, low=low, high=high)
        )
    return Figures(
        change=sentences.NO_CHANGE if is_nil else _signed(comparison.estimate, voice.gap(comparison.estimate, hdi)),
        levels=words.row_levels(voice, comparison),
        range=_range(voice, hdi),
        lift=lift,
        bar=_bar(voice, comparison),
        plot=interval_plot(voice, comparison),
    )


def _range(voice: Voice, hdi: Interval) -> str:
    low, high = (_signed(end, voice.first_of_two(end, hdi)) for end in hdi)
    return say(sentences.RANGE, low=low, high=high)


def _signed(value: float, size: str) -> str:
    return f"{'−' if value < 0 else '+'}{size}"


def _bar(voice: Voice, comparison: Comparison) -> str:
    if comparison.rope_is_conventional:
        return sentences.NO_BAR
    low, high = comparison.rope
    if voice.settings.asks_no_worse:
        return say(sentences.BAR, "margin", margin=voice.margin(comparison))
    return say(sentences.BAR, margin=voice.gap(high) if high == -low else f"−{voice.gap(low)} or +{voice.gap(high)}")
