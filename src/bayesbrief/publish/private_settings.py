"""Settings as they may be forwarded: no absolute path or password, and hashes for what picks rows."""

import hashlib
import json
import re
from pathlib import PurePath
from typing import Any

from bayesbrief.config.strict import RawSettings
from bayesbrief.errors import forwardable

_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T].*)?|\d{4}-\d\d")
_HASHED = "sha256:"
_QUOTED_FOLDER = re.compile(r"""(?<=['"(])(~\w*)?/[^'"\n]*/""")


def forwardable_settings(settings: RawSettings, show_values: bool = True) -> RawSettings:
    labelled = _names(settings, "group", "by")
    analysed = _names(settings, "outcome", "group_columns", "before", "predictor", "covariates", "trials", "row_count")
    where = {}
    for column, condition in settings.get("where", {}).items():
        is_labelled, is_analysed = _plain(column) in labelled, _plain(column) in analysed
        if is_labelled or (is_analysed and show_values and all(map(_is_number, _values(condition)))):
            where[column] = condition
        else:
            where[column] = _hidden(condition, keeps_numeric_limits=is_analysed, keeps_dates=True)
    return _with(settings, where)


def comparable_settings(settings: RawSettings) -> RawSettings:
    """The same whether the settings were stored as written, as 0.1 did, or as they may be forwarded."""
    return _with(settings, {column: _hidden(condition) for column, condition in settings.get("where", {}).items()})


def forwardable_error(marked: str, settings: RawSettings) -> str:
    """Any message may quote the config, so its folders and `where` values go even when they are not marked."""
    text, shown = _QUOTED_FOLDER.sub("…/", forwardable(marked)), forwardable_settings(settings).get("where", {})
    for column, condition in settings.get("where", {}).items():
        for value in set(_values(condition)) - set(_values(shown[column])):
            text = text.replace(f"'{value}'", "'…'")
    return text


def _with(settings: RawSettings, where: RawSettings) -> RawSettings:
    changed: RawSettings = {"where": where} if where else {}
    if isinstance(data := settings.get("data"), dict):
        changed["data"] = {table: _without_folder(path) for table, path in data.items()}
    elif data:
        changed["data"] = _without_folder(data)
    if database := settings.get("database"):
        kind = re.match(r"[\w+]+://", database)
        changed["database"] = f"{kind[0] if kind else ''}…"
    if (query := settings.get("query")) and not query.startswith(_HASHED):
        changed["query"] = _HASHED + hashlib.sha256(" ".join(query.split()).encode()).hexdigest()
    return settings | changed


def _without_folder(path: str) -> str:
    return PurePath(path).name if path.startswith(("/", "~")) else path


def _hidden(condition: Any, keeps_numeric_limits: bool = False, keeps_dates: bool = False) -> Any:
    if isinstance(condition, list):
        digest = hashlib.sha256(json.dumps(condition).encode()).hexdigest()
        return {"count": len(condition), "sha256": digest} if condition else []
    if isinstance(condition, str):
        is_kept = (keeps_dates and _DATE.fullmatch(condition)) or (keeps_numeric_limits and _is_number(condition))
        return condition if is_kept else _hidden([condition])
    if condition is None or "sha256" in condition:
        return condition
    return {key: _hidden(part, keeps_numeric_limits, keeps_dates) for key, part in condition.items()}


def _values(condition: Any) -> list[str]:
    if isinstance(condition, dict):
        return [] if "sha256" in condition else [value for part in condition.values() for value in _values(part)]
    return [condition] if isinstance(condition, str) else condition or []


def _names(settings: RawSettings, *keys: str) -> set[str]:
    return {_plain(name) for key in keys for name in _values(settings.get(key))}


def _plain(column: str) -> str:
    return " ".join(column.casefold().split())


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?", text))
