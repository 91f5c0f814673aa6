"""The results of the calibration study."""

from typing import Literal

from bayesbrief.results.base import FORMAT_VERSION, Frozen

type Measure = Literal[
    "false_claims_by_outcome",
    "false_claims_by_design",
    "false_claims_in_clusters",
    "false_claims_about_segments",
    "false_claims",
    "false_claims_skewed",
    "false_claims_over_looks",
    "coverage_by_outcome",
    "coverage_by_design",
    "coverage_in_clusters",
    "coverage_in_few_clusters",
    "coverage",
    "coverage_of_average",
    "withheld",
    "withheld_by_outcome",
    "withheld_by_design",
    "withheld_by_shape",
    "detection",
]


class Rate(Frozen):
    value: float
    error: float
    """One Monte Carlo standard error."""
    runs: int


class Data(Frozen):
    """Which simulated tables a rate is about. What is None was pooled, or does not apply."""

    outcome: str | None = None
    design: str | None = None
    clusters: int | None = None
    shape: str | None = None
    shift: int | float | None = None
    sizes: tuple[int, int] | None = None
    ratio: int | float | None = None
    name: str = ""
    """Empty until the report has worded it."""


class Rates(Frozen):
    """A rate is None where no run bears on it."""

    data: Data
    runs: int
    false_claims: Rate | None
    power: Rate | None
    coverage: Rate | None
    """Among the runs that gave an answer."""
    withheld: Rate | None
    """Or refused."""
    cautioned: Rate | None
    coverage_of_average: Rate | None
    claims_by_method: dict[str, Rate]


class Target(Frozen):
    measure: Measure
    what: str = ""
    """Empty until the report has worded it."""
    low: float | None
    high: float | None
    is_rate: bool
    worst: Rate
    data: Data
    standing: Literal["met", "within_error", "missed"]
    """It is missed only beyond two Monte Carlo errors."""


class Alarm(Frozen):
    code: str
    withholds: bool
    runs: int
    most_often: Data


class Detection(Frozen):
    data: Data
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
    overall: Rates
    """Of every outcome in every design."""
    outcomes: list[Rates]
    """Over the designs without clusters."""
    designs: list[Rates]
    clusters: list[Rates]
    outcomes_in_clusters: list[Rates]
    cells: list[Rates]
    """Each outcome in each design."""
    alarms: list[Alarm]
    scenarios: list[Rates]
    detection: list[Detection]
    ranks: list[Ranks]
