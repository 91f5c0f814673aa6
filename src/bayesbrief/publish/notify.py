"""Running the user's command when a verdict changes or a run fails."""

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
    """A change counts as announced only once the command has succeeded, so a crash cannot swallow one."""
    before = _last_announced(published)
    announced, problems = dict(before), []
    for results in published:
        name, has_failed = results["name"], results["status"] == "failed"
        verdicts = None if has_failed else verdicts_of(results)
        if command and (has_failed or before.get(name, verdicts) != verdicts) and (problem := _run(command, results)):
            problems.append(problem)
        elif verdicts:
            announced[name] = verdicts
    write_atomically(ANNOUNCED, to_json(announced))
    if problems:
        raise InputError(f"The `notify` command failed, and will be tried again on the next run: {problems[0]}")


def _last_announced(published: list[Record]) -> Record:
    """If the record is damaged, each report's previous verdicts stand in: better to repeat a change than lose it."""
    try:
        return dict(read_json(ANNOUNCED))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        return {each["name"]: each["changes"]["verdicts_before"] for each in published if each.get("changes")}


def _run(command: str, results: Record) -> str | None:
    """Details go in the environment and on standard input, never into the command's text."""
    has_failed = results["status"] == "failed"
    event = {
        "event": "failed" if has_failed else "verdict_changed",
        "name": results["name"],
        "verdict": results.get("verdict", ""),
        "message": results["error"] if has_failed else results["headline"],
        "pdf": str(report_files(results["name"])[0].resolve()),
    }
    environment = os.environ | {f"BAYESBRIEF_{key.upper()}": value for key, value in event.items()}
    try:
        subprocess.run(
            command, shell=True, env=environment, input=json.dumps(event).encode(), timeout=TIME_LIMIT, check=True
        )
    except subprocess.TimeoutExpired:
        return f"it ran for over {TIME_LIMIT} seconds."
    except subprocess.CalledProcessError as error:
        return f"it exited with status {error.returncode}."
    return None
