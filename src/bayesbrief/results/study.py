"""The results of the calibration study."""

from typing import Literal

from bayesbrief.results.base import FORMAT_VERSION, Frozen

type Measure = Literal[
    "false_claims",
    "false_claims_skewed",
    "false_claims_over_looks",
    "coverage",
    "coverage_of_average",
    "detection",
    "false_claims_by_family",
    "coverage_by_family",
    "false_claims_in_clusters",
    "coverage_in_clusters",
    "coverage_in_few_clusters",
]


class Rate(Frozen):
    value: float
    error: float
    runs: int


class Target(Rate):
    measure: Measure
    shape: str | None = None
    what: str = ""
    """Empty until the report has worded it."""
    scenario: str
    is_met: bool
    low: float | None
    high: float | None
    is_rate: bool


class ScenarioRates(Frozen):
    name: str
    shape: str
    shift: int | float
    sizes: tuple[int, int]
    ratio: int | float
    claims: dict[str, Rate]
    covers: dict[str, Rate]
    withheld: Rate


class FamilyRates(Frozen):
    family: str
    false_claims: Rate
    claims: Rate
    """When there is a difference."""
    covers: Rate
    no_answer: Rate


class Power(Frozen):
    shape: str
    detects: dict[str, Rate]
    against_welch: Rate


class Ranks(Frozen):
    quantity: str
    p_uniform: float
    counts: list[int]


class Study(Frozen):
    format_version: int = FORMAT_VERSION
    name: str = "calibration"
    size: str
    produced: str
    targets: list[Target]
    scenarios: list[ScenarioRates]
    families: list[FamilyRates]
    power: list[Power]
    ranks: list[Ranks]
