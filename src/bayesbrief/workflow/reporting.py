"""The report and index jobs: judge, render, publish."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import Project, ReportStyle
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.publish import history, reports
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.publish.notify import notify
from bayesbrief.records import FORMAT_VERSION, read_json
from bayesbrief.report.brief import render_brief
from bayesbrief.report.overview import render_failure, render_index, summary_csv
from bayesbrief.report.words.headline import with_headlines
from bayesbrief.stages.changes import is_same_run, with_changes
from bayesbrief.stages.compare import compare
from bayesbrief.workflow.console import say


def report(name: str, fit: Path, analysis: Analysis, style: ReportStyle, today: date, output: Path) -> None:
    results, rows = compare(name, read_json(fit), analysis, today), fit.with_suffix(".npz")
    past = history.entries(name)
    is_repeat = bool(past) and is_same_run(results, past[0].results)
    previous = next(iter(past[is_repeat:]), None)
    overlap = Fingerprint.read(rows).overlap(Fingerprint.read(previous.rows)) if previous else None
    results = with_headlines(with_changes(results, previous.results if previous else None, overlap))

    brief = render_brief(results, style)
    document = brief.document
    if document.lacks_glyphs:
        say(f"{name}: the PDF shows boxes for some letters. Install a font that has them, such as Noto.")
    if not is_repeat:
        history.add_entry(results, document.pdf, rows.read_bytes())
    reports.publish_report(results, document.pdf, document.html, {key: each.svg for key, each in brief.figures.items()})
    write_atomically(output, document.pdf)


def publish_failures(failures: Mapping[str, str], style: ReportStyle, today: date) -> None:
    for name, reason in failures.items():
        last = next(({"produced": entry.day, "pdf": entry.pdf.as_posix()} for entry in history.entries(name)), None)
        failure = {
            "format_version": FORMAT_VERSION,
            "name": name,
            "kind": None,
            "status": "failed",
            "error": f"{name}: {reason}",
            "produced": today.isoformat(),
            "last_good": last,
        }
        notice = render_failure(failure, style)
        reports.publish_report(failure, notice.pdf, notice.html, {})


def index(project: Project, retired: list[str], today: date, output: Path | None) -> None:
    for name in retired:
        reports.withdraw(name)
        say(f"Withdrew the report of '{name}', which is no longer in the config. history/ keeps it.")
    published = [reports.read_published(name) for name in project.names]
    document = render_index(published, project.style, today)
    reports.publish_overview(document.pdf, document.html, summary_csv(published))
    notify(project.notify, published)
    if output:
        write_atomically(output, document.html.encode())
