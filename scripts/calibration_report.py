import json
from datetime import date
from pathlib import Path

from bayesbrief.calibration.summary import summarise
from bayesbrief.config.project import ReportStyle
from bayesbrief.publish.reports import publish_report
from bayesbrief.report.study import render_study, worded_study


def main(size: str, parts: list[str], style: ReportStyle, today: date) -> None:
    study = worded_study(summarise([json.loads(Path(part).read_bytes()) for part in parts], size, today))
    document = render_study(study, style)
    publish_report(study, document.pdf, document.html, {})
