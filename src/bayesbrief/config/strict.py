"""The base of every part of the config."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, GetJsonSchemaHandler, StringConstraints

NAME_PATTERN = r"\w[\w.-]{0,99}"

type RawSettings = dict[str, Any]
"""Config keys as YAML or JSON holds them."""

type FileName = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$")]


class Strict(BaseModel):
    """Rejects unknown keys, NaN and infinity, and cannot change once checked."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )


class _AlsoSingle:
    """Tells editors that a single value may stand for a list."""

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        many = handler(schema)
        return {"anyOf": [many["items"], many]}


def as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


type OneOrMore[T] = Annotated[list[T], BeforeValidator(as_list), _AlsoSingle()]
