"""Keeping the folder of a run truthful: one run at a time, and no output that claims more than is there."""

from pathlib import Path

from filelock import FileLock

from bayesbrief.workflow.console import say
from bayesbrief.workflow.plan import Plan
from bayesbrief.workflow.receipts import is_intact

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


def forget_what_is_gone(plan: Plan) -> None:
    """Published files are not declared outputs, since Snakemake deletes those before it runs a job."""
    for output in plan.outputs:
        if not is_intact(output):
            Path(output).unlink(missing_ok=True)


def remove_superseded(folder: Path, stage: str, keep: str | None = None) -> None:
    """Otherwise going back to earlier data would find the earlier output, and leave the later report in place."""
    for path in folder.glob(f"{stage}-*.*"):
        if path.is_file() and not (keep and keep in path.name):
            path.unlink(missing_ok=True)
