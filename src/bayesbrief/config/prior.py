"""The `prior` settings of the built-in models."""

from typing import Self

from pydantic import Field, PositiveFloat, model_validator

from bayesbrief.config.strict import Strict

type BetaShape = tuple[PositiveFloat, PositiveFloat]


class Grid(Strict):
    low: float = Field(0.1, gt=0, lt=1, description="Smallest rate on the grid.")
    high: float = Field(0.9, gt=0, lt=1, description="Largest rate on the grid.")
    points: int = Field(9, ge=2, le=200, description="Number of evenly spaced rates.")
    p_equal: float = Field(0.5, gt=0, lt=1, description="Prior probability that the two rates are equal.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low >= self.high:
            raise ValueError("`low` must be below `high`")
        return self


class Prior(Strict):
    effect_scale: PositiveFloat | None = Field(None, description="Width of the default prior on the effect.")
    effect_centre: float | None = Field(None, description="Centre of an informed Normal prior on the effect.")
    effect_width: PositiveFloat | None = Field(None, description="Standard deviation of that informed prior.")
    beta: BetaShape | dict[str, BetaShape] | None = Field(None, description="Beta prior on rates: [a, b], or by group.")
    grid: Grid | None = Field(None, description="Discrete testing prior on two rates.")
    earlier: str | None = Field(None, alias="from", description="Analysis whose posterior is this one's prior.")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.effect_centre is None) != (self.effect_width is None):
            raise ValueError("an informed prior needs both `effect_centre` and `effect_width`")
        if sum(x is not None for x in (self.effect_scale, self.effect_width, self.beta, self.grid, self.earlier)) > 1:
            raise ValueError(
                "choose one of `effect_scale`, `effect_centre` with `effect_width`, `beta`, `grid`, `from`"
            )
        return self
