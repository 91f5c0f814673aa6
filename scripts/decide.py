from datetime import date

from bayesbrief.config.project import Project
from bayesbrief.results.failure import Failure
from bayesbrief.workflow.reporting import report_experiment


def main(
    name: str, project: Project, fits: dict[str, str], failures: dict[str, Failure], today: date, output: str
) -> dict[str, str]:
    return report_experiment(name, project, fits, failures, today, output)
