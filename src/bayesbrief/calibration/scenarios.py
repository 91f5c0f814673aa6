"""The grid of the study. Light enough for the Snakefile."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, TypedDict

SHAPES = ("normal", "outliers", "skewed", "ratings")
METHODS = ("bayesbrief", "normal", "student_t", "jzs", "welch")
POWER_SHIFT = 0.6
QUICK_SHARE = 1 / 25


@dataclass(frozen=True)
class Scenario:
    shape: str
    shift: float  # in SDs of the baseline group's ordinary values
    sizes: tuple[int, int]  # the baseline first; where they differ, the other group is the smaller and the noisier
    ratio: float

    @property
    def name(self) -> str:
        return f"{self.shape}_shift{self.shift:g}_n{self.sizes[0]}v{self.sizes[1]}_ratio{self.ratio:g}"

    @property
    def measures_power(self) -> bool:
        return self.shape in SHAPES[:2] and self.shift <= POWER_SHIFT and self.sizes == (30, 30) and self.ratio == 1

    @property
    def runs(self) -> int:
        if self.measures_power:
            return 1500
        return 100 if self.shift else 1000

    @property
    def focus(self) -> Literal["average"] | None:
        """Skewed groups with equal means and unequal spreads do differ typically, so only the average is null."""
        return "average" if self.shape == "skewed" and self.ratio != 1 else None


class Run(TypedDict):
    """One simulated dataset of a scenario."""

    methods: dict[str, tuple[bool, float | None]]
    verdict: str
    covers: dict[str, bool]


class FamilyRun(TypedDict):
    family: str
    shift: float
    size: int
    claims: bool
    covers: bool | None  # None where no answer was given


class Part(TypedDict):
    """What one job simulated. Its runs are a scenario's, sequences of looks, or ranks."""

    part: str
    runs: list[Any]


_GRID = product(SHAPES, (0, POWER_SHIFT, 1.2), ((30, 30), (60, 20)), (1, 3))
_HARSH = [
    ("normal", 0, (40, 3), 4),
    ("normal", 0, (40, 5), 4),
    ("normal", 0, (40, 10), 10),
    ("normal", 0, (40, 10), 100),
    ("outliers", 0, (40, 10), 10),
    ("normal", 2, (40, 5), 1),  # what guarding against those costs
]
SCENARIOS = {each.name: each for each in (Scenario(*settings) for settings in (*_GRID, *_HARSH))}
LOOK_PARTS = [f"looks{number}" for number in range(4)]
FAMILY_GRID = {(0, 60): 500, (0, 300): 500, (0.5, 60): 250, (0.5, 300): 250}  # runs, by shift and rows per group
FAMILY_PARTS = [f"families{number}" for number in range(10)]
CLUSTER_PARTS = {
    f"clusters{count}{layout}": (layout, count)
    for count in (100, 20, 6)
    for layout in ("varying", "constant", "between")
}
CLUSTER_RUNS = 360
PARTS = [*CLUSTER_PARTS, *FAMILY_PARTS, *LOOK_PARTS, "ranks", *SCENARIOS]
