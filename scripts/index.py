from datetime import date

from bayesbrief.config.project import Project
from bayesbrief.records import Record
from bayesbrief.workflow.reporting import index


def main(project: Project, failures: dict[str, Record], retired: list[str], today: date) -> None:
    index(project, failures, retired, today)
