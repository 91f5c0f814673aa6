"""What every result is made of."""

from math import isfinite
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter

FORMAT_VERSION = 1


class Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    def changed(self, **fields: Any) -> Self:
        """A copy with other values in some fields, checked as a new one would be."""
        return type(self)(**{**self.__dict__, **fields})

    if not TYPE_CHECKING:  # for templates, which may ask for a key as they would of the JSON; mypy allows code neither

        def get(self, key: str, default: Any = None) -> Any:
            return getattr(self, key, default)

        def __contains__(self, key: str) -> bool:
            return self.get(key) is not None


def to_json(value: Any) -> bytes:
    """Strict JSON, with null for NaN and infinity. NumPy's values become Python's."""
    return TypeAdapter[Any](Any).dump_json(value, indent=1, fallback=lambda array: array.tolist())


def _finite(value: Any) -> Any:
    return value if value is None or isfinite(value) else None


type Number = Annotated[float | None, BeforeValidator(_finite)]
"""Null where it is undefined or infinite, since JSON has neither."""

type Interval = tuple[float, float]
type OpenInterval = tuple[Number, Number]
"""An end is null where there is no bound."""


def if_any() -> Any:
    """For a field that the JSON leaves out when it is None."""
    return Field(None, exclude_if=lambda value: value is None)
