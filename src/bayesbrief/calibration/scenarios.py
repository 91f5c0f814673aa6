"""What the study simulates, and how often. Light enough for the Snakefile.

The numbers of runs share out under an hour of CPU time.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, NotRequired, TypedDict

PARTS = [f"{number:02}" for number in range(41)]  # a prime, so that every part gets its share of each kind of run
SHARES = {"quick": 1 / 30, "full": 1}

# Every family in every design. A third of the runs have a difference.
SHIFT = 0.5
GROUP_SIZES = (30, 60, 200)
RUNS_PER_DESIGN = 72

# A run with clusters takes from a fifth of a second for measurements to six seconds for times to an event.
CLUSTER_COUNTS = (6, 20, 100)
RUNS_WITH_CLUSTERS = {"continuous": 108, "binary": 54}
OTHER_RUNS_WITH_CLUSTERS = 9
# The four dearest get one count. A percentile needs ten clusters a group with values beyond it, so it gets the largest.
ONLY_CLUSTER_COUNT = {"count": 20, "rate": 20, "ordinal": 20, "survival": 20, "percentile": 100}

LOOK_RUNS = RANK_RUNS = 1000

SHAPES = ("normal", "outliers", "skewed", "ratings")
METHODS = ("bayesbrief", "normal", "student_t", "jzs", "welch")
POWER_SHIFT = 0.6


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
    def tables(self) -> int:
        """With no difference, about a sixth of them are analysed."""
        if self.shift:
            return 600 if self.measures_power else 90
        return 1500 if self.measures_power else 750

    @property
    def focus(self) -> Literal["average"] | None:
        """Skewed groups with equal means and unequal spreads do differ typically, so only the average is null."""
        return "average" if self.shape == "skewed" and self.ratio != 1 else None


class Run(TypedDict):
    """One simulated table, analysed."""

    weight: int  # the tables that it stands for
    claims: bool
    covers: bool | None  # None where no answer was given
    claims_segment: bool | None
    withheld_for: list[str]
    cautions: list[str]
    covers_average: NotRequired[bool]
    methods: NotRequired[dict[str, tuple[bool, float]]]


type Part = dict[str, list[Any]]
"""What one job simulated, by the name of what was drawn: runs, whether a sequence of looks claimed, or ranks."""

_NULLS = product(SHAPES, [0], ((30, 30), (60, 20)), (1, 3))
_SHIFTED = product(SHAPES, (POWER_SHIFT, 1.2), [(30, 30)], [1])
_HARSH = [
    ("normal", 0, (40, 3), 4),
    ("normal", 0, (40, 5), 4),
    ("normal", 0, (40, 10), 10),
    ("normal", 0, (40, 10), 100),
    ("outliers", 0, (40, 10), 10),
    ("normal", 2, (40, 5), 1),  # what guarding against those costs
]
SCENARIOS = [Scenario(*settings) for settings in (*_NULLS, *_SHIFTED, *_HARSH)]
