"""Keeping the folder of a run truthful: one run at a time, and no output that claims more than is there."""

from pathlib import Path

from filelock import FileLock

from bayesbrief.publish.reports import OVERVIEW_FILES, report_files
from bayesbrief.workflow.console import say
from bayesbrief.workflow.plan import Plan

LOCK = Path(".snakemake/bayesbrief.lock")


def take_lock() -> FileLock:
    """Unlike Snakemake's own lock, the system releases this one when a run is killed."""
    lock = FileLock(LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        say("Another run is using this folder; waiting for it to finish.")
        lock.acquire()
    return lock


def published_by_output(plan: Plan) -> dict[str, list[Path]]:
    """Published files are not declared outputs, since Snakemake deletes those before it runs a job."""
    return {file: report_files(name) for name, file in plan.report_files.items()} | {plan.index_file: OVERVIEW_FILES}


def forget_what_is_gone(plan: Plan) -> None:
    for output, published in published_by_output(plan).items():
        if not all(path.exists() for path in published):
            Path(output).unlink(missing_ok=True)


def remove_superseded(folder: Path, stage: str, keep: str | None = None) -> None:
    """Otherwise going back to earlier data would find the earlier output, and leave the later report in place."""
    for path in folder.glob(f"{stage}-*.*"):
        if path.is_file() and not (keep and keep in path.name):
            path.unlink(missing_ok=True)
