"""What stands in for the results of an analysis that failed."""

from typing import Literal

from bayesbrief.results.base import FORMAT_VERSION, Frozen


class LastGood(Frozen):
    produced: str
    pdf: str


class Failure(Frozen):
    format_version: int = FORMAT_VERSION
    name: str
    kind: None = None
    status: Literal["failed"] = "failed"
    error: str
    produced: str
    last_good: LastGood | None = None
