from datetime import date
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import ReportStyle
from bayesbrief.report.pages import warm_up as warm_up
from bayesbrief.workflow.reporting import report


def main(name: str, fit: str, analysis: Analysis, style: ReportStyle, today: date, output: str) -> None:
    report(name, Path(fit), analysis, style, today, Path(output))
