"""Every place where the workflow works around Snakemake, each with its reason."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake.settings.enums import RerunTrigger

SAYS_ONLY_THAT_A_JOB_FAILED = "because a job execution failed", "job did not complete successfully"


class ExplainedFailure(Exception):
    """Fails a job whose reason goes in the closing summary, so Snakemake's stack trace would only be noise."""


def insist_on_settings(workflow: Any, cores: int) -> None:
    """A profiles/default in the current folder replaces ours whole, so what the workflow relies on is set here too.

    Snakemake attaches these settings only after it has read the Snakefile, hence the wrapper.
    """
    if workflow.resource_settings.cores is None:
        workflow.resource_settings.cores = cores
    execute = workflow.execute

    def execute_with_settings(*arguments: Any, **keywords: Any) -> Any:
        execution, dag = workflow.execution_settings, workflow.dag_settings
        execution.keep_going = True  # one bad analysis stops no other
        execution.use_threads = True  # jobs hand their work to warm workers instead of starting Snakemake again
        execution.lock = False  # the workflow holds a lock of its own, which a killed run cannot leave behind
        execution.no_hooks = False  # the failure notices are written by `onerror`
        dag.force_incomplete = True  # a killed run needs no manual step
        dag.rerun_triggers = frozenset({RerunTrigger.MTIME})  # the outputs' names cover data, settings and code
        return execute(*arguments, **keywords)

    workflow.execute = execute_with_settings


def filter_log(has_failures: Callable[[], bool], on_nothing_to_do: Callable[[], None]) -> None:
    """No --quiet level keeps errors and drops the rest, and no handler runs when there is nothing to do."""

    def is_worth_logging(record: logging.LogRecord) -> bool:
        message = str(record.msg)
        if ExplainedFailure.__name__ in message:
            return False
        if not os.environ.get("BAYESBRIEF_QUIET"):
            return True
        if message == NOTHING_TO_BE_DONE_MSG:
            on_nothing_to_do()
        is_explained = has_failures() and any(words in message for words in SAYS_ONLY_THAT_A_JOB_FAILED)
        return record.levelno >= logging.WARNING and not is_explained

    logger.addFilter(is_worth_logging)


def is_making_own_report() -> bool:
    """--report refuses a target that is missing, and only the command line tells a Snakefile of that option."""
    has_option = any(argument.partition("=")[0] == "--report" for argument in sys.argv)
    return has_option and "--report-after-run" not in sys.argv


def named_as_target(paths: Iterable[Path]) -> str | None:
    """A file that no rule declares is called up to date merely for existing. A Snakefile is not told its targets."""
    return min(set(map(str, paths)) & set(sys.argv), default=None)


def before_joining_threads(action: Callable[[], None]) -> None:
    """No handler runs for --summary and the like, and `atexit` comes only after Python has waited for the workers."""
    threading._register_atexit(action)  # type: ignore[attr-defined]


def cancel_timers() -> None:
    """The scheduler leaves one that delays the exit by a second."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
