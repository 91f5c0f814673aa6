"""All analyses at a glance, as a page and as a spreadsheet; and the notice that replaces a failed report."""

import csv
import io
from datetime import date
from urllib.parse import quote

from bayesbrief.config.project import ReportStyle
from bayesbrief.errors import InputError
from bayesbrief.records import Record
from bayesbrief.report.pages import Document, render_document
from bayesbrief.report.words.voice import Voice

COLUMNS = (
    *("analysis", "status", "produced", "group", "baseline", "estimand", "verdict", "estimate", "hdi_low", "hdi_high"),
    *("rope_low", "rope_high", "rope_is_conventional", "p_in_rope", "log_bf10", "rows_used", "alarms", "headline"),
)


def render_index(published: list[Record], style: ReportStyle, today: date) -> Document:
    entries = sorted(map(_entry, published), key=lambda entry: (entry["urgency"], entry["results"]["name"].casefold()))
    return _render_come_what_may("index.html", style, entries=entries, today=today.isoformat())


def render_failure(failure: Record, style: ReportStyle) -> Document:
    return _render_come_what_may("failure.html", style, failure=failure)


def summary_csv(published: list[Record]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for results in published:
        shared = {"analysis": results["name"], "status": results["status"], "produced": results["produced"]}
        rows = [shared | {"headline": results["error"]}] if results["status"] == "failed" else []
        for each in results.get("comparisons", []):
            ranges = {key: zip(("low", "high"), each[key], strict=True) for key in ("hdi", "rope") if each[key]}
            ends = {f"{key}_{end}": value for key, pairs in ranges.items() for end, value in pairs}
            alarms = " ".join(alarm["code"] for alarm in results["alarms"])
            rows.append(each | shared | ends | {"rows_used": results["rows"]["used"], "alarms": alarms})
        writer.writerows({key: _as_text(value) for key, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _as_text(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def _render_come_what_may(template: str, style: ReportStyle, **context: object) -> Document:
    """These pages must appear even when a faulty logo or template is what failed."""
    try:
        return render_document(template, style, **context)
    except InputError:
        return render_document(template, style.model_copy(update={"logo": None, "templates": None}), **context)


def _entry(results: Record) -> Record:
    entry = {"results": results, "link": quote(results["name"]), "plot": None}
    if results["status"] == "failed":
        return entry | {"urgency": 0, "flag": "Failed"}
    if results["verdict"] == "withheld":
        return entry | {"urgency": 1, "flag": "Needs attention"}
    moved = results["changes"] and results["changes"]["verdict_moved"]
    urgency, flag = (2, "Check the data") if results["alarms"] else (3, "Verdict moved") if moved else (4, None)
    return entry | {"urgency": urgency, "flag": flag, "plot": _interval_plot(results)}


def _interval_plot(results: Record) -> Record:
    """Positions from 0 to 100, with zero in the middle."""
    featured = results["comparisons"][results["featured"]]
    reach = max(map(abs, (*featured["hdi"], *featured["rope"]))) / 46
    places = {key: [round(50 + end / reach, 1) for end in featured[key]] for key in ("hdi", "rope")}
    return places | {
        "estimate": round(50 + featured["estimate"] / reach, 1),
        "words": Voice(results).interval(featured["hdi"]),
    }
