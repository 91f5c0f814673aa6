import json
from datetime import date
from pathlib import Path

from bayesbrief.calibration.summary import summarise
from bayesbrief.config.project import ReportStyle
from bayesbrief.publish.reports import INDEX_HTML, publish_report
from bayesbrief.report.study import render_study, worded_study


def main(size: str, parts: list[str], style: ReportStyle, today: date) -> None:
    study = worded_study(summarise([json.loads(Path(part).read_bytes()) for part in parts], size, today))
    document, figures = render_study(study, style)
    page = document.html_in_folder(study.name, figures, has_index=INDEX_HTML.exists())
    publish_report(study, document.pdf, page, {key: each.svg for key, each in figures.items()})
