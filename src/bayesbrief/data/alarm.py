"""What the reader must know about the data."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Alarm:
    """A `note` explains a choice; a `warning` asks for attention; `withhold` also stops the verdict."""

    code: str
    message: str
    level: Literal["note", "warning", "withhold"] = "warning"
    unless_labelled: str | None = None  # a group whose entry in `labels` settles the alarm
