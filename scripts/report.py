from datetime import date
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import ReportStyle
from bayesbrief.workflow.reporting import report
from bayesbrief.workflow.reporting import warm_up as warm_up


def main(name: str, fit: str, analysis: Analysis, style: ReportStyle, today: date, output: str) -> None:
    report(name, Path(fit), analysis, style, today, Path(output))
