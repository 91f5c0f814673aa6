"""Something that the reader must know, as a code and facts. report/ has the sentences."""

from typing import Literal

from pydantic import JsonValue

from bayesbrief.config.alarm_codes import AlarmCode
from bayesbrief.results.base import Frozen

type NoteCode = Literal[
    "averaged_by_subject",
    "cluster_variation",
    "clustered",
    "detection_limit",
    "effect_varies",
    "extra_variation",
    "percentile_ties",
    "huge_effect",
    "informed_prior",
    "mostly_zero",
    "partial_difference",
    "skewed",
    "tied_values",
    "uneven_spread",
]
type FailureCode = Literal["failed_fit", "misfit", "no_typical_case", "no_null_model", "too_few_beyond"]
type Effect = Literal["note", "warn", "withhold"]
type Fact = int | float | str | list[str] | list[float]
type Setting = dict[str, JsonValue]


class Finding(Frozen):
    code: AlarmCode | NoteCode | FailureCode
    effect: Effect = "warn"
    case: str = ""
    """Which of a code's situations this is."""
    facts: dict[str, Fact] = {}
    observed: dict[str, float] = {}
    """Facts that are single observations, which `show_values: false` keeps out."""
    fixes: list[Setting] = []
    """Config settings that would settle it, the likeliest first."""
    message: str = ""
    """Empty until the report has worded it."""
