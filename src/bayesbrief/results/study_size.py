"""How large a study must be, worked out before any data."""

from typing import Literal

from bayesbrief.results.base import Frozen, Interval
from bayesbrief.results.fit import Scale
from bayesbrief.results.verdict import Verdict

type Supposition = Literal["none", "rope", "twice_rope", "stated"]


class Need(Frozen):
    """For one true effect. The sizes are None where none is enough."""

    supposition: Supposition
    effect: float
    rows: int | None = None
    per_arm: int | None = None
    """None too unless the arms are equal."""
    days: int | None = None
    verdict: Verdict | None = None
    """The likeliest at that size."""
    curve: list[float] = []
    """The chance of a verdict at each of the plan's `sizes`."""


class SizePlan(Frozen):
    needs: list[Need]
    leading: int
    sizes: list[float]
    chance: float
    scale: Scale
    baseline: float | None
    rope: Interval | None
    shares: list[float]
    """Of the rows, for each arm, the baseline first."""
    average_ratio: float | None
    """How many times noisier the average is than the typical case, where both must lie inside the ROPE."""
    per_day: float | None
    pilot_size: int | None
    has_clusters: bool
    noun: str
    """What the sizes count, in the plural."""
    unit: str | None
    odds_needed: float

    @property
    def arms(self) -> int:
        return len(self.shares)
