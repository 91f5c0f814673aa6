from datetime import date
from pathlib import Path

from bayesbrief.calibration.summary import summarise
from bayesbrief.config.project import ReportStyle
from bayesbrief.publish.reports import publish_report
from bayesbrief.records import read_json
from bayesbrief.report.study import render_study


def main(size: str, parts: list[str], style: ReportStyle, today: date) -> None:
    study = summarise([read_json(Path(part)) for part in parts], size, today)
    document = render_study(study, style)
    publish_report(study, document.pdf, document.html, {})
