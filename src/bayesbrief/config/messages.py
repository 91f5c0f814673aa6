"""Pydantic's validation errors as one sentence that names the key, the value and the fix."""

from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from bayesbrief.config.yaml_text import RepeatedKey
from bayesbrief.errors import InputError, offer, private

PRIVATE_KEYS = {"where", "data", "query", "logo", "templates", "notify", "defaults", "analyses"}


def validate[Model: BaseModel](schema: type[Model], settings: object) -> Model:
    try:
        return schema.model_validate(settings)
    except ValidationError as failure:
        raise InputError(_describe(failure, schema, settings)) from None


def _describe(failure: ValidationError, schema: type[BaseModel], settings: object) -> str:
    # A misspelt key also makes the right one missing, and a union fails once per member: show the most telling.
    ranks = {"extra_forbidden": 2, "value_error": 1}
    error = max(failure.errors(), key=lambda error: (ranks.get(error["type"], 0), len(_keys(error["loc"], settings))))
    keys = _keys(error["loc"], settings)
    where, value = f"`{'.'.join(keys)}`", error["input"]
    # A value of the wrong shape may hold any of the settings below it.
    is_private = PRIVATE_KEYS & {*keys} or (isinstance(value, list) and any(isinstance(item, dict) for item in value))
    shown = private(repr(value), "not valid") if is_private else repr(value)
    if "database" in keys:  # not even the console, which may be logged, shows a password
        shown = "not valid"
    if isinstance(value, RepeatedKey):
        return f"{where if keys else 'The name'} is set twice, the second time on line {value.line}. Keep one."
    if error["type"] == "extra_forbidden":
        choices = _keys_beside(keys, schema)
        if "where" in keys and not get_close_matches(keys[-1], choices):  # as from `{not: Ann, Bo}`
            where = private(where, f"in `{'.'.join(keys[:-1])}`")
        return f"Unknown key {where}. {offer(keys[-1], choices, are_private=False)}"
    if error["type"] == "missing":
        if isinstance(error["loc"][-1], int):
            return f"{where} is {shown}, which is too few values."
        return f"`{'.'.join([*keys, str(error['loc'][-1])])}` is missing. Add it."
    if error["type"] == "string_pattern_mismatch":
        return f"The name {value!r} becomes a file name. Use only letters, digits, '_', '-' and '.'."
    reason = error["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    if error["type"] in ("model_type", "dict_type"):
        reason = "it should hold `key: value` lines"
    if not keys:
        return f"{reason[0].upper()}{reason[1:]}."
    return f"{where}: {reason}." if isinstance(value, dict) else f"{where} is {shown}: {reason}."


def _keys(location: tuple[int | str, ...], settings: Any) -> list[str]:
    """The steps that are the user's own keys, not the names of union members."""
    keys = []
    for step in location:
        if isinstance(settings, dict) and step in settings:
            keys.append(str(step))
            settings = settings[step]
    return keys


def _keys_beside(keys: list[str], schema: type[BaseModel]) -> list[str]:
    for key in keys[:-1]:
        if key in schema.model_fields:
            schema = _section(schema.model_fields[key].annotation) or schema
    return [field.alias or name for name, field in schema.model_fields.items()]


def _section(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section, get_args(annotation))), None)
