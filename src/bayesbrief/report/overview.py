"""All analyses at a glance, as a page and as a spreadsheet; and the notice that replaces a failed report."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from bayesbrief.config.project import ReportStyle
from bayesbrief.errors import InputError
from bayesbrief.report.interval_plot import IntervalPlot, interval_plot
from bayesbrief.report.kinds import voice_of
from bayesbrief.report.kinds.choice import ChoiceVoice
from bayesbrief.report.pages import Document, render_document
from bayesbrief.report.words import answers, choice
from bayesbrief.report.words.tone import Tone, tone
from bayesbrief.results.analysis import Published, Results
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.experiment import ExperimentResults, OutcomeEntry
from bayesbrief.results.failure import Failure

COLUMNS = (
    *("analysis", "status", "produced", "group", "baseline", "estimand", "verdict", "estimate", "hdi_low", "hdi_high"),
    *("rope_low", "rope_high", "rope_is_conventional", "p_in_rope", "log_bf10", "rows_used", "alarms", "headline"),
    *("action", "part_of", "decision", "decision_group", "decision_headline"),
)
FLAGS = FAILED, WITHHELD, HAS_ALARMS, MOVED_DECISION, MOVED, _ = (
    "Failed",
    "Needs attention",
    "Check the data",
    "Decision moved",
    "Verdict moved",
    None,
)
"""The most urgent first."""
TONES = ("withheld", "bad", "split", "good", "higher", "lower", "same", "open")
"""Likewise."""
GROUPS = ("fix", "changed", "answered", "open")


@dataclass(frozen=True)
class IndexEntry:
    results: Published
    flag: str | None
    plot: IntervalPlot | None = None
    label: str = ""
    outcomes: Sequence[tuple[OutcomeEntry, str]] = ()
    """Of an experiment, each with its result in words."""

    @property
    def link(self) -> str:
        return quote(self.results.name)

    @property
    def title(self) -> str:
        return self.results.name if isinstance(self.results, Failure) else self.results.question

    @property
    def tone(self) -> Tone:
        return "withheld" if isinstance(self.results, Failure) else tone(self.results)

    @property
    def group(self) -> str:
        if self.flag:
            return "changed" if self.flag in (MOVED, MOVED_DECISION) else "fix"
        return "open" if self.tone == "open" else "answered"


def render_index(published: Sequence[Published], style: ReportStyle, today: date) -> Document:
    """An experiment's outcomes are listed under its decision. With none to follow, they speak for themselves too."""
    unlisted = {each.name: each for each in published if not isinstance(each, ExperimentResults)}
    entries = []
    for decision in (each for each in published if isinstance(each, ExperimentResults)):
        members = [unlisted[each.name] for each in decision.outcomes]
        entries.append(_experiment_entry(decision, members))
        for each in members:
            if isinstance(each, Results) and each.part_of:
                del unlisted[each.name]
    entries += map(_entry, unlisted.values())
    entries.sort(key=lambda entry: (FLAGS.index(entry.flag), TONES.index(entry.tone), entry.title.casefold()))
    groups = {group: [entry for entry in entries if entry.group == group] for group in GROUPS}
    return _render_come_what_may("index.html", style, entries=entries, groups=groups, today=today.isoformat())


def render_failure(failure: Failure, style: ReportStyle) -> Document:
    return _render_come_what_may("failure.html", style, failure=failure)


def summary_csv(published: Sequence[Published]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for results in published:
        if isinstance(results, ExperimentResults):  # its outcomes' rows carry it
            continue
        shared = {"analysis": results.name, "status": results.status, "produced": results.produced}
        own = [{"headline": results.error}] if isinstance(results, Failure) else _summary_rows(results)
        rows = (shared | row for row in own)
        writer.writerows({key: _as_text(value) for key, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _summary_rows(results: Results) -> Iterator[dict[str, object]]:
    if results.choice:
        yield {
            "group": results.choice.best,
            "verdict": results.verdict,
            "rows_used": results.rows.used,
            "alarms": " ".join(alarm.code for alarm in results.alarms),
            "headline": results.headline,
        }
    decided: dict[str, object] = {}
    if part_of := results.part_of:
        action, group = part_of.decision.action, part_of.decision.group
        decided = {
            "part_of": part_of.name,
            "decision": action,
            "decision_group": group,
            "decision_headline": part_of.quote,
        }
    for each in results.comparisons:
        hdi_low, hdi_high = each.hdi or (None, None)
        yield {
            "group": each.group,
            "baseline": each.baseline,
            "estimand": each.estimand,
            "verdict": each.verdict,
            "estimate": each.estimate,
            "hdi_low": hdi_low,
            "hdi_high": hdi_high,
            "rope_low": each.rope[0],
            "rope_high": each.rope[1],
            "rope_is_conventional": each.rope_is_conventional,
            "p_in_rope": each.p_in_rope,
            "log_bf10": each.log_bf10,
            "rows_used": results.rows.used,
            "alarms": " ".join(alarm.code for alarm in results.alarms),
            "headline": each.headline,
            "action": each.action,
            **decided,
        }


def _as_text(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def _render_come_what_may(template: str, style: ReportStyle, **context: object) -> Document:
    """These pages must appear even when a faulty logo or template is what failed."""
    try:
        return render_document(template, style, **context)
    except InputError:
        return render_document(template, style.model_copy(update={"logo": None, "templates": None}), **context)


def _entry(results: Results | Failure) -> IndexEntry:
    if isinstance(results, Failure):
        return IndexEntry(results, FAILED)
    featured = None if results.choice else results.comparisons[results.featured]
    label = answers.label(voice_of(results), featured) if featured else choice.label(ChoiceVoice(results))
    if results.verdict == "withheld":
        return IndexEntry(results, WITHHELD, label=label)
    plot = interval_plot(voice_of(results), featured) if isinstance(featured, Comparison) else None
    moved = MOVED if results.changes and results.changes.verdict_moved else None
    return IndexEntry(results, HAS_ALARMS if results.alarms else moved, plot, label)


def _experiment_entry(decision: ExperimentResults, members: Sequence[Results | Failure]) -> IndexEntry:
    """As urgent as its most urgent outcome, except that only the decision counts as moving."""
    flags = [each.flag for each in map(_entry, members) if each.flag != MOVED]
    flags.append(MOVED_DECISION if decision.changes and decision.changes.moved else None)
    arm = decision.leading
    failed = {each.name for each in members if isinstance(each, Failure)}
    standings = [FAILED if row.outcome in failed else row.standing for row in arm.rows]
    outcomes = list(zip(decision.outcomes, standings, strict=True))
    return IndexEntry(decision, min(flags, key=FLAGS.index), label=arm.label, outcomes=outcomes)
