"""Keeping the folder of a run truthful: one run at a time, and no output that claims more than is there."""

import re
from pathlib import Path

from filelock import FileLock

from bayesbrief.errors import InputError
from bayesbrief.publish import history
from bayesbrief.workflow.console import say
from bayesbrief.workflow.plan import STATE, Plan
from bayesbrief.workflow.receipts import is_intact, tests_the_featured

LOCK = STATE / "bayesbrief.lock"
# What follows a stage's name and its key. Other files in results/ are someone else's.
ENDINGS = {
    "fit": r"\.(json|npz|log)",
    "nuts": r"-.+\.(pickle|log)",
    "report": r"\.(pdf|log)",
    "index": r"\.(html|log)",
    "failure": r"\.txt",
}


def take_lock() -> FileLock:
    """Unlike Snakemake's own lock, the system releases this one when a run is killed."""
    lock = FileLock(LOCK, thread_local=False)
    try:
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            say("Another run is using this folder; waiting for it to finish.")
            lock.acquire()
    except (OSError, NotImplementedError) as error:
        cause = getattr(error, "strerror", None) or "the file system has no locks"
        raise InputError(f"Cannot lock {LOCK} ({cause}); the run needs to write and lock that file.") from None
    return lock


def forget_what_is_gone(plan: Plan) -> None:
    """Published files are not declared outputs, since Snakemake deletes those before it runs a job."""
    doubtful = [output for output in (*plan.reports_to_make, plan.index_file) if not is_intact(output)]
    for name in plan.names_to_run:
        outputs = [plan.fit_file(name), *plan.nuts_files(name)]
        try:
            choices = history.last_choices(name)
            doubtful += [output for output in outputs if not is_intact(output, choices)]
        except InputError:  # the job will say what is wrong with the history
            doubtful += outputs
        if plan.fit_file(name) not in doubtful and not tests_the_featured(plan.fit_file(name), plan.analysis(name)):
            doubtful.append(plan.fit_file(name))
    for output in doubtful:
        Path(output).unlink(missing_ok=True)


def remove_superseded(folder: Path, stage: str, keep: str | None = None) -> None:
    """Otherwise going back to earlier data would find the earlier output, and leave the later report in place."""
    for path in folder.glob(f"{stage}-*"):
        ours = re.fullmatch(rf"{stage}-([0-9a-f]{{16}}){ENDINGS[stage]}(\.receipt)?", path.name)
        if ours and ours[1] != keep and path.is_file():
            path.unlink(missing_ok=True)
