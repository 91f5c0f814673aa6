from datetime import date

from bayesbrief.config.project import Project
from bayesbrief.results.failure import Failure
from bayesbrief.workflow.reporting import index


def main(project: Project, failures: dict[str, Failure], retired: list[str], today: date) -> None:
    index(project, failures, retired, today)
