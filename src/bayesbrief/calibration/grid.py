"""Every family in every design that it takes."""

from dataclasses import dataclass

from bayesbrief.calibration.pipeline import analyse, scored
from bayesbrief.calibration.scenarios import (
    CLUSTER_COUNTS,
    GROUP_SIZES,
    ONLY_CLUSTER_COUNT,
    OTHER_RUNS_WITH_CLUSTERS,
    RUNS_PER_DESIGN,
    RUNS_WITH_CLUSTERS,
    SHIFT,
    Run,
)
from bayesbrief.calibration.tables import CLUSTERED_LAYOUTS, LAYOUTS, Rng, Trial, as_exported
from bayesbrief.families import FAMILIES, percentile
from bayesbrief.families.family import Family


@dataclass(frozen=True)
class Cell:
    family: Family
    layout: str
    shift: float
    clusters: int | None = None

    @property
    def outcome(self) -> str:
        """The family's module, since several families share a kind."""
        return type(self.family).__module__.split(".")[2]

    @property
    def name(self) -> str:
        return f"{self.outcome}_{self.clusters or ''}{self.layout}_shift{self.shift:g}"

    @property
    def tables(self) -> int:
        if self.clusters and self.clusters != ONLY_CLUSTER_COUNT.get(self.outcome, self.clusters):
            return 0
        runs = RUNS_WITH_CLUSTERS.get(self.outcome, OTHER_RUNS_WITH_CLUSTERS) if self.clusters else RUNS_PER_DESIGN
        return runs // 3 if self.shift else 2 * runs // 3

    def draw(self, index: int, rng: Rng) -> Trial:
        """The smallest groups leave too few values beyond a percentile, which is rightly withheld."""
        sizes = GROUP_SIZES[1:] if self.family is percentile.FAMILY else GROUP_SIZES
        size = self.clusters or sizes[index % len(sizes)]
        return as_exported((LAYOUTS | CLUSTERED_LAYOUTS)[self.layout].draw(self.family, self.shift, size, rng), rng)

    def run(self, index: int, rng: Rng) -> Run:
        trial = self.draw(index, rng)
        return scored(analyse(trial, rng), trial.truth)


CELLS = [
    Cell(family, name, shift, clusters)
    for layouts, counts in ((LAYOUTS, [None]), (CLUSTERED_LAYOUTS, CLUSTER_COUNTS))
    for name, layout in layouts.items()
    for clusters in counts
    for family in FAMILIES
    if layout.suits(family)
    for shift in (0, SHIFT)
]
