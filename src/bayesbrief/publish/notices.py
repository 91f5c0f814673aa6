"""The record that stands in for the results of an analysis that failed."""

from datetime import date

from bayesbrief.config.analysis import Analysis
from bayesbrief.publish import history
from bayesbrief.publish.private_settings import forwardable_error
from bayesbrief.results.failure import Failure, LastGood


def failure_record(name: str, reason: str, today: date, analysis: Analysis | None = None) -> Failure:
    """`reason` still has its private parts marked."""
    last = next((LastGood(produced=entry.day, pdf=entry.pdf.as_posix()) for entry in history.entries(name)), None)
    error = f"{name}: {forwardable_error(reason, analysis.stated if analysis else {})}"
    return Failure(name=name, error=error, produced=today.isoformat(), last_good=last)
