"""Running the user's command when a verdict or a decision changes, the data grow old or a run fails."""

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
from bayesbrief.results.experiment import ExperimentResults, Recommendation
from bayesbrief.results.failure import Failure

if TYPE_CHECKING:
    from bayesbrief.results.analysis import Published, Results
    from bayesbrief.results.verdict import Standing

ANNOUNCED = HISTORY / ".announced.json"
TIME_LIMIT = 300  # seconds; a command that hangs would block every later run


def notify(command: str | None, published: Sequence[Published]) -> None:
    """News counts as announced only once the command has succeeded, so a crash cannot swallow any."""
    before = _last_announced(published)
    announced, problems = dict(before), []

    def announce(event: str, results: Published, message: str) -> bool:
        if command and (problem := _run(command, event, results, message)):
            problems.append(problem)
            return False
        return True

    for results in published:
        if isinstance(results, Failure):
            announce("failed", results, results.error)
            continue
        news = _news(results)
        has_moved = any(before.get(key, state) != state for key, state in news.items())
        is_due = has_moved and _speaks_for_itself(results, before)
        if not is_due or announce("verdict_changed", results, results.headline):
            announced |= news
        if isinstance(results, ExperimentResults):
            continue
        age_key = f"{results.name}/old_data"  # no analysis can have this name
        old = next((alarm.message for alarm in results.alarms if alarm.code == "old_data"), None)
        if not old:
            announced.pop(age_key, None)
        elif command and age_key not in before and announce("old_data", results, old):
            announced[age_key] = True
    if announced:
        write_atomically(ANNOUNCED, to_json(announced))
    if problems:
        raise InputError(f"The `notify` command failed, and will be tried again on the next run: {problems[0]}")


def _speaks_for_itself(results: Results | ExperimentResults, announced: Mapping[str, JsonValue]) -> bool:
    """An outcome's news goes out as its decision's, from the run after the first that made one."""
    if isinstance(results, ExperimentResults) or not results.part_of:
        return True
    return _key(results.part_of.name) not in announced


def _news(results: Results | ExperimentResults) -> dict[str, JsonValue]:
    """What is worth announcing when it changes, by its key in the record."""
    if isinstance(results, ExperimentResults):
        return {_key(results.name): _as_announced(results.decision)} if results.decision.action else {}
    news = {results.name: _as_stored(results.standings)}
    actions: JsonValue = {each.group: each.action for each in results.comparisons if each.action}
    if actions:
        news[f"{results.name}/actions"] = actions
    return news


def _key(experiment: str) -> str:
    return f"{experiment}/decision"


def _as_announced(decision: Recommendation) -> JsonValue:
    """Which arm leads matters only once there is something to do about it."""
    return [decision.action, decision.group if decision.action in ("adopt", "trade_off") else None]


def _last_announced(published: Sequence[Published]) -> dict[str, JsonValue]:
    """If the record is damaged, each report's previous verdicts stand in: better to repeat a change than lose it."""
    try:
        return dict(json.loads(ANNOUNCED.read_bytes()))
    except FileNotFoundError:
        return {}
    except OSError, ValueError, TypeError:
        previous: dict[str, JsonValue] = {}
        for each in published:
            if isinstance(each, Failure) or not each.changes:
                continue
            if isinstance(each, ExperimentResults):
                previous[_key(each.name)] = _as_announced(each.changes.earlier[-1])
            else:
                previous[each.name] = _as_stored(each.changes.verdicts_before)
        return previous


def _as_stored(standings: Mapping[str, Standing]) -> JsonValue:
    return {group: standing.model_dump() for group, standing in standings.items()}


def _action(results: Published) -> str | None:
    if isinstance(results, Failure):
        return None
    if isinstance(results, ExperimentResults):
        return results.decision.action
    if results.part_of:
        return results.part_of.decision.action
    return results.comparisons[results.featured].action if results.comparisons else None


def _run(command: str, event: str, results: Published, message: str) -> str | None:
    """Details go in the environment and on standard input, never into the command's text."""
    details = {
        "event": event,
        "name": results.name,
        "verdict": "" if isinstance(results, Failure) else results.verdict,
        "action": _action(results) or "",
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
