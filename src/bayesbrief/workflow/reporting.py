"""The report and index jobs: judge, render, publish."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import Project, ReportStyle
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.publish import history, reports
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.report.brief import render_brief
from bayesbrief.report.overview import render_failure, render_index, summary_csv
from bayesbrief.results.failure import Failure
from bayesbrief.results.fit import FitRecord
from bayesbrief.stages.assemble import assemble, repeats_last_run
from bayesbrief.workflow.console import say, say_left_alone


def report(name: str, fit: Path, analysis: Analysis, style: ReportStyle, today: date, output: Path) -> None:
    reports.refuse_clashes(reports.report_files(name))
    record, rows_file = FitRecord.model_validate_json(fit.read_bytes()), fit.with_suffix(".npz")
    past = history.entries(name)
    results = assemble(name, record, Fingerprint.read(rows_file), analysis, style.show_values, today, past)
    brief = render_brief(results, style)
    document = brief.document
    if document.lacks_glyphs:
        say(f"{name}: the PDF shows boxes for some letters. Install a font that has them, such as Noto.")
    if not repeats_last_run(results, past):
        history.add_entry(results, document.pdf, rows_file.read_bytes())
    figures = {key: each.svg for key, each in brief.figures.items()}
    for path in reports.publish_report(results, document.pdf, document.html, figures):
        say_left_alone(path)
    write_atomically(output, document.pdf)


def index(project: Project, failures: Mapping[str, Failure], retired: list[str], today: date) -> None:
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
