"""What the data are, and how they were read."""

from typing import Literal

from bayesbrief.config.analysis import Kind
from bayesbrief.results.base import Frozen, Interval, Number, if_any

type DropCause = Literal[
    "filter", "missing", "zero_count", "several_groups", "other_visit", "no_pair", "earlier_total", "absurd"
]
type CovariateForm = Literal["line", "log", "curve", "categories", "periods"]
type InferredKey = Literal["baseline", "kind", "event", "rounding", "at_least", "horizon"]


class CarriedPrior(Frozen):
    centre: float
    width: float


class DataSource(Frozen):
    files: list[str]
    sha256: str
    empty_rows: int
    runs_to: str | None
    has_dates: bool
    date_problem: str | None
    days_covered: float | None = if_any()
    """How long dated rows took to come in."""
    carried_prior: CarriedPrior | None = if_any()


class Dropped(Frozen):
    n: int
    cause: DropCause | None = None
    column: str | None = None
    reason: str = ""
    """Empty until the report has worded it."""


class RowCounts(Frozen):
    read: int
    used: int
    dropped: list[Dropped]
    observations: int


class Roles(Frozen):
    outcome: str | None
    group: str | list[str] | None


class Inferred(Frozen):
    """What the next run holds on to, for as long as the columns in `source` keep their roles."""

    kind: Kind | None
    event: str | None
    baseline: str | None
    rounding: float | None
    at_least: str | None = if_any()
    horizon: float | None = if_any()
    source: Roles


class CovariateEntry(Frozen):
    name: str
    entered_as: CovariateForm


class GroupSummary(Frozen):
    label: str
    n: int
    mean: float
    sd: Number
    median: Number
    min: Number
    max: Number
    share_non_zero: Number
    level: Number = if_any()
    """The family's own measure, where that is neither the mean nor the median."""
    totals: dict[str, float] | None = if_any()
    """By name, such as events and exposure."""


class Dots(Frozen):
    groups: list[list[float]]
    pairs: list[tuple[float, float]] | None
    pairs_by_group: list[list[tuple[float, float]]] | None = if_any()
    """Where slopes are compared."""


class Binned(Frozen):
    """Pictures the data without any single observation."""

    boxes: list[Interval | None] | None
    """Each group's quartiles, if it has rows enough."""
    bins: list[tuple[float, float]] | None
    """Means of the predictor and of the outcome."""


class Series(Frozen):
    label: str
    x: list[float]
    y: list[float]


class Chart(Frozen):
    """For a family's own picture of the data. It holds no single observation."""

    series: list[Series]
    categories: list[str] = []
