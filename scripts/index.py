from datetime import date
from pathlib import Path

from bayesbrief.config.project import Project
from bayesbrief.workflow.reporting import index, publish_failures


def main(project: Project, failures: dict[str, str], retired: list[str], today: date, output: str | None) -> None:
    publish_failures(failures, project.style, today)
    index(project, retired, today, Path(output) if output else None)
