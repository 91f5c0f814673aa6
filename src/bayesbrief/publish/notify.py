"""Running the user's command when a verdict changes, the data grow old or a run fails."""

import json
import os
import subprocess

from bayesbrief.errors import InputError
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.publish.history import HISTORY
from bayesbrief.publish.reports import report_files
from bayesbrief.records import Record, read_json, to_json
from bayesbrief.stages.changes import verdicts_of

ANNOUNCED = HISTORY / ".announced.json"
TIME_LIMIT = 300  # seconds; a command that hangs would block every later run


def notify(command: str | None, published: list[Record]) -> None:
    """News counts as announced only once the command has succeeded, so a crash cannot swallow any."""
    before = _last_announced(published)
    announced, problems = dict(before), []

    def announce(event: str, results: Record, message: str) -> bool:
        problem = _run(command, event, results, message) if command else None
        problems.extend([problem] if problem else [])
        return not problem

    for results in published:
        name = results["name"]
        if results["status"] == "failed":
            announce("failed", results, results["error"])
            continue
        verdicts = verdicts_of(results)
        if before.get(name, verdicts) == verdicts or announce("verdict_changed", results, results["headline"]):
            announced[name] = verdicts
        age_key = f"{name}/old_data"  # no analysis can have this name
        old = next((alarm["message"] for alarm in results["alarms"] if alarm["code"] == "old_data"), None)
        if not old:
            announced.pop(age_key, None)
        elif command and age_key not in before and announce("old_data", results, old):
            announced[age_key] = True
    if announced:
        write_atomically(ANNOUNCED, to_json(announced))
    if problems:
        raise InputError(f"The `notify` command failed, and will be tried again on the next run: {problems[0]}")


def _last_announced(published: list[Record]) -> Record:
    """If the record is damaged, each report's previous verdicts stand in: better to repeat a change than lose it."""
    try:
        return dict(read_json(ANNOUNCED))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError):
        return {each["name"]: each["changes"]["verdicts_before"] for each in published if each.get("changes")}


def _run(command: str, event: str, results: Record, message: str) -> str | None:
    """Details go in the environment and on standard input, never into the command's text."""
    details = {
        "event": event,
        "name": results["name"],
        "verdict": results.get("verdict", ""),
        "message": message,
        "pdf": str(report_files(results["name"])[0]),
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
