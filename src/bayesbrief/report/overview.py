"""All analyses at a glance, as a page and as a spreadsheet; and the notice that replaces a failed report."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from bayesbrief.config.project import ReportStyle
from bayesbrief.errors import InputError
from bayesbrief.report.kinds import voice_of
from bayesbrief.report.pages import Document, render_document
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.analysis import Published, Results
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.failure import Failure

COLUMNS = (
    *("analysis", "status", "produced", "group", "baseline", "estimand", "verdict", "estimate", "hdi_low", "hdi_high"),
    *("rope_low", "rope_high", "rope_is_conventional", "p_in_rope", "log_bf10", "rows_used", "alarms", "headline"),
)
FLAGS = FAILED, WITHHELD, HAS_ALARMS, MOVED, _ = ("Failed", "Needs attention", "Check the data", "Verdict moved", None)
"""The most urgent first."""


@dataclass(frozen=True)
class IntervalPlot:
    """Positions from 0 to 100, with zero in the middle."""

    estimate: float
    hdi: list[float]
    rope: list[float]
    words: str


@dataclass(frozen=True)
class IndexEntry:
    results: Published
    flag: str | None
    plot: IntervalPlot | None = None

    @property
    def link(self) -> str:
        return quote(self.results.name)


def render_index(published: Sequence[Published], style: ReportStyle, today: date) -> Document:
    entries = sorted(map(_entry, published), key=lambda entry: (FLAGS.index(entry.flag), entry.results.name.casefold()))
    return _render_come_what_may("index.html", style, entries=entries, today=today.isoformat())


def render_failure(failure: Failure, style: ReportStyle) -> Document:
    return _render_come_what_may("failure.html", style, failure=failure)


def summary_csv(published: Sequence[Published]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for results in published:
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


def _entry(results: Published) -> IndexEntry:
    if isinstance(results, Failure):
        return IndexEntry(results, FAILED)
    if results.verdict == "withheld":
        return IndexEntry(results, WITHHELD)
    featured = None if results.choice else results.comparisons[results.featured]
    plot = _interval_plot(voice_of(results), featured) if isinstance(featured, Comparison) else None
    if results.alarms:
        return IndexEntry(results, HAS_ALARMS, plot)
    return IndexEntry(results, MOVED if results.changes and results.changes.verdict_moved else None, plot)


def _interval_plot(voice: Voice, featured: Comparison) -> IntervalPlot:
    reach = max(map(abs, (*featured.hdi, *featured.rope))) / 46

    def place(value: float) -> float:
        return round(50 + value / reach, 1)

    hdi, rope = list(map(place, featured.hdi)), list(map(place, featured.rope))
    return IntervalPlot(place(featured.estimate), hdi, rope, voice.interval(featured.hdi))
