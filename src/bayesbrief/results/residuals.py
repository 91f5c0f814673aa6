"""A model's errors, as the report draws them."""

from typing import Self

from bayesbrief.results.base import Frozen

type Point = tuple[float, float]


class Scatter(Frozen):
    points: list[Point]
    """Empty where single values may not be shown, or would show nothing, as with yes or no."""
    bins: list[Point]
    """Means of several rows."""

    def binned(self) -> Self:
        return self.changed(points=[])


class ResidualPlot(Frozen):
    column: str | None
    """Null for the model's own predictions."""
    scatter: Scatter
    has_pattern: bool
    is_uneven: bool = False
    """Whether the errors are larger in some stretches, and smaller in others, than the model expects."""

    def binned(self) -> Self:
        return self.changed(scatter=self.scatter.binned())
