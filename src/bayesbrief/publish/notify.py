"""Running the user's command when a verdict changes, the data grow old or a run fails."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pydantic import JsonValue

from bayesbrief.errors import InputError
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.publish.history import HISTORY
from bayesbrief.publish.reports import report_files
from bayesbrief.results.base import to_json
from bayesbrief.results.failure import Failure

if TYPE_CHECKING:
    from bayesbrief.results.analysis import Published
    from bayesbrief.results.verdict import Standing

ANNOUNCED = HISTORY / ".announced.json"
TIME_LIMIT = 300  # seconds; a command that hangs would block every later run


def notify(command: str | None, published: Sequence["Published"]) -> None:
    """News counts as announced only once the command has succeeded, so a crash cannot swallow any."""
    before = _last_announced(published)
    announced, problems = dict(before), []

    def announce(event: str, results: "Published", message: str) -> bool:
        problem = _run(command, event, results, message) if command else None
        problems.extend([problem] if problem else [])
        return not problem

    for results in published:
        name = results.name
        if isinstance(results, Failure):
            announce("failed", results, results.error)
            continue
        verdicts = _as_stored(results.standings)
        if before.get(name, verdicts) == verdicts or announce("verdict_changed", results, results.headline):
            announced[name] = verdicts
        age_key = f"{name}/old_data"  # no analysis can have this name
        old = next((alarm.message for alarm in results.alarms if alarm.code == "old_data"), None)
        if not old:
            announced.pop(age_key, None)
        elif command and age_key not in before and announce("old_data", results, old):
            announced[age_key] = True
    if announced:
        write_atomically(ANNOUNCED, to_json(announced))
    if problems:
        raise InputError(f"The `notify` command failed, and will be tried again on the next run: {problems[0]}")


def _last_announced(published: Sequence["Published"]) -> dict[str, JsonValue]:
    """If the record is damaged, each report's previous verdicts stand in: better to repeat a change than lose it."""
    try:
        return dict(json.loads(ANNOUNCED.read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError):
        changes = {each.name: each.changes for each in published if not isinstance(each, Failure)}
        return {name: _as_stored(each.verdicts_before) for name, each in changes.items() if each}


def _as_stored(standings: Mapping[str, "Standing"]) -> JsonValue:
    return {group: standing.model_dump() for group, standing in standings.items()}


def _run(command: str, event: str, results: "Published", message: str) -> str | None:
    """Details go in the environment and on standard input, never into the command's text."""
    details = {
        "event": event,
        "name": results.name,
        "verdict": "" if isinstance(results, Failure) else results.verdict,
        "message": message,
        "pdf": str(report_files(results.name)[0]),
    }
    environment = os.environ | {f"BAYESBRIEF_{key.upper()}": value for key, value in details.items()}
    try:
        subprocess.run(
            command, shell=True, env=environment, input=json.dumps(details).encode(), timeout=TIME_LIMIT, check=True
        )
    except subprocess.TimeoutExpired:
        return f"it ran for over {TIME_LIMIT} seconds."
    except subprocess.CalledProcessError as error:
        return f"it exited with status {error.returncode}."
    return None
