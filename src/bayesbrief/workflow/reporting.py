"""The report and index jobs: judge, render, publish."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from zipfile import BadZipFile

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import Project, ReportStyle
from bayesbrief.data.fingerprint import Fingerprint, Overlap
from bayesbrief.publish import history, reports
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.records import Record
from bayesbrief.report.brief import render_brief
from bayesbrief.report.overview import render_failure, render_index, summary_csv
from bayesbrief.report.words.headline import with_headlines
from bayesbrief.results.fit import FitRecord
from bayesbrief.stages.changes import is_same_run, with_changes
from bayesbrief.stages.compare import compare
from bayesbrief.stages.disclosure import disclosed, without_private_causes
from bayesbrief.stages.untyped import as_record
from bayesbrief.stages.vanished_rows import check_vanished_rows
from bayesbrief.workflow.console import say, say_left_alone


def report(name: str, fit: Path, analysis: Analysis, style: ReportStyle, today: date, output: Path) -> None:
    reports.refuse_clashes(reports.report_files(name))
    record, rows_file = (
        without_private_causes(as_record(FitRecord.model_validate_json(fit.read_bytes()))),
        fit.with_suffix(".npz"),
    )
    rows, past = Fingerprint.read(rows_file), history.entries(name)
    published = next((entry for entry in past if entry.gave_verdict), None)
    cut = check_vanished_rows(record, analysis, published.results, _overlap(rows, published)) if published else []
    results = disclosed(compare(name, record, analysis, today, cut), record["binned"], style.show_values)

    is_repeat = bool(past) and is_same_run(results, past[0].results)
    previous = next((entry for entry in past[is_repeat:] if not entry.was_cut_short), None)
    overlap = _overlap(rows, previous) if previous else None
    results = with_headlines(with_changes(results, previous.results if previous else None, overlap))

    brief = render_brief(results, style)
    document = brief.document
    if document.lacks_glyphs:
        say(f"{name}: the PDF shows boxes for some letters. Install a font that has them, such as Noto.")
    if not is_repeat:
        history.add_entry(results, document.pdf, rows_file.read_bytes())
    figures = {key: each.svg for key, each in brief.figures.items()}
    for path in reports.publish_report(results, document.pdf, document.html, figures):
        say_left_alone(path)
    write_atomically(output, document.pdf)


def index(project: Project, failures: Mapping[str, Record], retired: list[str], today: date) -> None:
    for failure in failures.values():
        notice = render_failure(failure, project.style)
        reports.publish_report(failure, notice.pdf, notice.html, {})
    for name in retired:
        reports.withdraw(name)
        kept = " history/ keeps it." if history.entries(name) else ""
        say(f"Withdrew the report of '{name}', which is no longer in the config.{kept}")
    published = [failures.get(name) or reports.read_published(name) for name in project.names]
    document = render_index(published, project.style, today)
    reports.publish_overview(document.pdf, document.html, summary_csv(published))


def _overlap(rows: Fingerprint, entry: history.Entry) -> Overlap:
    try:
        earlier = Fingerprint.read(entry.rows)
    except (OSError, ValueError, EOFError, KeyError, BadZipFile) as error:
        raise entry.damage(entry.rows, error) from None
    return rows.overlap(earlier)
