"""What every result is made of."""

from math import isfinite
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


class Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    def changed(self, **fields: Any) -> Self:
        """A copy with other values in some fields, checked as a new one would be."""
        return type(self)(**{**self.__dict__, **fields})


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
