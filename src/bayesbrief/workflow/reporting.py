"""The report and index jobs: judge, render, publish."""

import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import Project, ReportStyle
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.decision.experiment import Analysed
from bayesbrief.publish import history, reports
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.publish.notices import failure_record
from bayesbrief.report.brief import render_brief, render_specimen
from bayesbrief.report.experiment import render_decision
from bayesbrief.report.overview import render_failure, render_index, summary_csv
from bayesbrief.results.analysis import Results
from bayesbrief.results.failure import Failure
from bayesbrief.results.fit import FitRecord
from bayesbrief.stages.assemble import assemble, repeats_last_run
from bayesbrief.stages.experiment import decide_experiment, repeats_last_decision
from bayesbrief.workflow.console import say, say_left_alone
from bayesbrief.workflow.workers import describe


def warm_up() -> None:
    """What a worker can get done while it waits for the first fit."""
    render_specimen()
    for model in (FitRecord, Results):
        model.model_rebuild()


def report(name: str, fit: Path, analysis: Analysis, style: ReportStyle, today: date, output: Path) -> None:
    results = _analysed(name, fit, analysis, style, today).results
    write_atomically(output, _publish(results, fit, style))


def report_experiment(
    name: str, project: Project, fits: Mapping[str, str], failures: Mapping[str, Failure], today: date, output: str
) -> dict[str, str]:
    """Publishes the outcomes in `fits` and the decision. Returns the reason for each report that it could not make."""
    problems: dict[str, str] = {}
    analysed, style = {}, project.style
    for outcome, fit in fits.items():
        with _noting(outcome, problems):
            analysed[outcome] = _analysed(outcome, Path(fit), project.analyses[outcome], style, today)
    if not analysed:
        return problems | {name: next(iter(problems.values()))}

    notices = {key: failure_record(key, reason, today, project.analyses[key]) for key, reason in problems.items()}
    errors = {key: each.error.removeprefix(f"{key}: ") for key, each in (notices | dict(failures)).items()}
    past = history.last_decisions(name, 2)
    decision, outcomes = decide_experiment(name, project.experiments[name], analysed, errors, today, past)
    for outcome, results in outcomes.items():
        with _noting(outcome, problems):
            _publish(results, Path(fits[outcome]), style)
    with _noting(name, problems):
        reports.refuse_clashes(reports.report_files(name))
        document = render_decision(decision, outcomes, style)
        if not repeats_last_decision(decision, past):
            history.add_entry(decision, document.pdf)
        reports.publish_report(decision, document.pdf, document.html_in_folder(name), {})
        if not (failures or problems):
            write_atomically(Path(output), document.pdf)
    return problems


def _analysed(name: str, fit: Path, analysis: Analysis, style: ReportStyle, today: date) -> Analysed:
    record, rows = FitRecord.model_validate_json(fit.read_bytes()), Fingerprint.read(fit.with_suffix(".npz"))
    past = history.analysis_entries(name)
    return Analysed(record, analysis, assemble(name, record, rows, analysis, style.show_values, today, past))


def _publish(results: Results, fit: Path, style: ReportStyle) -> bytes:
    """Returns the PDF."""
    reports.refuse_clashes(reports.report_files(results.name))
    brief = render_brief(results, style)
    document = brief.document
    if document.lacks_glyphs:
        say(f"{results.name}: the PDF shows boxes for some letters. Install a font that has them, such as Noto.")
    if not repeats_last_run(results, history.analysis_entries(results.name)):
        history.add_entry(results, document.pdf, fit.with_suffix(".npz").read_bytes())
    figures = {key: each.svg for key, each in brief.figures.items()}
    page = document.html_in_folder(results.name, figures, decision=results.part_of.name if results.part_of else None)
    for path in reports.publish_report(results, document.pdf, page, figures):
        say_left_alone(path)
    return document.pdf


@contextmanager
def _noting(name: str, problems: dict[str, str]) -> Iterator[None]:
    """One report's failure must not take the others of its job with it."""
    try:
        yield
    except Exception as error:
        problems[name] = describe(error)
        warnings.warn(traceback.format_exc(), stacklevel=1)  # which the worker writes to the job's log


def index(project: Project, failures: Mapping[str, Failure], retired: list[str], today: date) -> None:
    for failure in failures.values():
        notice = render_failure(failure, project.style)
        reports.publish_report(failure, notice.pdf, notice.html_in_folder(failure.name), {})
    for name in retired:
        reports.withdraw(name)
        kept = " history/ keeps it." if history.entries(name) else ""
        say(f"Withdrew the report of '{name}', which is no longer in the config.{kept}")
    published = [failures.get(name) or reports.read_published(name) for name in project.report_names]
    document = render_index(published, project.style, today)
    reports.publish_overview(document.pdf, document.html_in_folder("index", has_index=False), summary_csv(published))
