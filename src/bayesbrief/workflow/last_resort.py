"""When no page can be rendered, or the run cannot even start: leave nothing stale, and say so."""

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from bayesbrief.config.strict import RawSettings
from bayesbrief.errors import InputError, in_full
from bayesbrief.publish.notices import failure_record
from bayesbrief.publish.notify import notify
from bayesbrief.publish.reports import OVERVIEW_FILES, publish_bare_notice, remove
from bayesbrief.results.failure import Failure
from bayesbrief.workflow.plan import load_plan


def take_down(failures: Iterable[Failure]) -> None:
    """As far as the folder allows."""
    with contextlib.suppress(OSError):
        remove(OVERVIEW_FILES)
    for failure in failures:
        with contextlib.suppress(OSError):
            publish_bare_notice(failure)


def report_no_start(
    reason: str, extra_files: Sequence[Path] = (), overrides: RawSettings | None = None, has_lock: bool = False
) -> str:
    """Returns the sentence for the console. Without the lock, the reports may be another run's to write."""
    with contextlib.suppress(InputError, OSError):
        plan = load_plan(extra_files, overrides)
        failures = [failure_record(name, reason, plan.today) for name in plan.project.report_names]
        if has_lock:
            take_down(failures)
        notify(plan.project.notify, failures)
    return in_full(reason)
