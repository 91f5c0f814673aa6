"""The smallest difference that matters, as the analyst writes it."""

import re
from dataclasses import dataclass
from math import isfinite
from typing import Literal

from bayesbrief.errors import InputError

type RopeSetting = str | tuple[str, str]
type Unit = Literal["outcome", "points", "baseline", "ratio"]

_FORM = re.compile(
    r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(?:(%\s*of\s+(?:the\s+)?baseline)|((?:percentage\s+)?points?))?"
)
_RATIOS = re.compile(r"(\d+\.?\d*)\s*%?\s*to\s*(\d+\.?\d*)\s*%\s*of\s+(?:the\s+)?baseline")


@dataclass(frozen=True)
class Rope:
    low: float
    high: float
    unit: Unit

    @property
    def is_relative(self) -> bool:
        return self.unit in ("baseline", "ratio")

    @property
    def ratios(self) -> tuple[float, float] | None:
        """Where it is judged on the group's level over the baseline's."""
        return (1 + self.low / 100, 1 + self.high / 100) if self.unit == "ratio" else None

    def check_suits(self, is_rate: bool) -> None:
        if is_rate and self.unit == "outcome":
            raise InputError(
                f"`rope` is the bare number {self.high:g}, which is ambiguous for a rate. Write "
                f'"{self.high:g} points" for percentage points or "{self.high:g}% of baseline" for a relative change.'
            )

    def around_zero(self, is_rate: bool, baseline: float) -> tuple[float, float]:
        """The ends in the units of the difference: the outcome's, or a proportion for rates."""
        self.check_suits(is_rate)
        if self.is_relative and baseline == 0:
            raise InputError(
                "`rope` is a share of the baseline, but the baseline is 0. Give it as a size, such as "
                + ('"0.5 points".' if is_rate else "`rope: 1`, in the outcome's units.")
            )
        per_point = 0.01 if is_rate else 1
        factor = abs(baseline) / 100 if self.is_relative else per_point
        return self.low * factor, self.high * factor


def parse_rope(setting: RopeSetting) -> Rope:
    if isinstance(setting, str) and (ratios := _RATIOS.fullmatch(setting.strip().lower())):
        if not 0 < float(ratios[1]) < 100 < float(ratios[2]):
            raise InputError("the two ratios must lie on either side of 100%, as in 80% to 125% of baseline")
        return Rope(float(ratios[1]) - 100, float(ratios[2]) - 100, "ratio")
    if isinstance(setting, str):
        size, unit = _parse_end(setting)
        if size <= 0:
            raise InputError("it must be above 0")
        return Rope(-size, size, unit)
    (low, low_unit), (high, high_unit) = map(_parse_end, setting)
    if low_unit != high_unit or not low <= 0 <= high or low == high:
        raise InputError("[low, high] must lie on either side of 0, both in the same unit")
    return Rope(low, high, low_unit)


def _parse_end(text: str) -> tuple[float, Unit]:
    match = _FORM.fullmatch(text.strip().lower())
    if not match or not isfinite(float(match[1])):
        raise InputError(
            'write a number, [low, high], "5% of baseline", "80% to 125% of baseline" or, for rates, "0.5 points"'
        )
    if match[2]:
        return float(match[1]), "baseline"
    return float(match[1]), "points" if match[3] else "outcome"
