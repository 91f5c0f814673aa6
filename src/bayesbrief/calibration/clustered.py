"""Every family's simulated rows in clusters of unequal size, through the whole pipeline."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bayesbrief.calibration.families import answered
from bayesbrief.calibration.scenarios import CLUSTER_PARTS, CLUSTER_RUNS, FamilyRun
from bayesbrief.families import FAMILIES
from bayesbrief.families.binary import BINARY
from bayesbrief.families.continuous import CONTINUOUS
from bayesbrief.families.family import Family
from bayesbrief.inference.mixture import sobol

LEVEL_SD, EFFECT_SD = 0.5, 0.4  # between clusters, in the units of a family's shift
FEWEST_ROWS, MOST_ROWS = 8, 80
POPULATION = 4096


def clustered_runs(part: str, share: float, rng: np.random.Generator) -> list[FamilyRun]:
    """Measurements and rates take the whole grid; the other families its hardest layout, at the middle size."""
    layout, clusters = CLUSTER_PARTS[part]
    runs = dict.fromkeys((CONTINUOUS, BINARY), CLUSTER_RUNS)
    if (layout, clusters) == ("varying", 20):
        runs = dict.fromkeys(FAMILIES, CLUSTER_RUNS // 4) | runs
    return [
        clustered_run(family, layout, clusters, shift, rng)
        for family, count in runs.items()
        for shift, part_of_runs in ((0.0, 2 / 3), (0.5, 1 / 3))
        for _ in range(max(1, round(share * count * part_of_runs)))
    ]


def clustered_run(family: Family, layout: str, clusters: int, shift: float, rng: np.random.Generator) -> FamilyRun:
    """In the layout `between`, whole clusters get a group. In `constant` and `varying`, rows do."""
    sizes = np.geomspace(FEWEST_ROWS, MOST_ROWS, 1000)[rng.integers(1000, size=clusters)].astype(int)
    cluster = np.repeat(np.arange(clusters), sizes)
    side = (cluster if layout == "between" else np.arange(len(cluster))) % 2 - 0.5
    spreads = np.array([LEVEL_SD, EFFECT_SD * (layout == "varying")])
    levels, effects = (spreads * rng.normal(size=(clusters, 2)) + [0, shift]).T
    rows = family.simulate(levels[cluster] + side * effects[cluster], rng)
    frame = pd.DataFrame(rows.columns).assign(group=np.where(side > 0, "B", "A"), site=cluster)

    levels, effects = (spreads * ndtri(sobol(2, POPULATION, 0)) + [0, shift]).T
    lower, upper = (family.simulate(levels + each * effects, rng).levels.mean() for each in (-0.5, 0.5))
    name = f"{type(family).__name__}, {clusters} clusters, {layout}"
    no_answer = FamilyRun(family=name, shift=shift, size=clusters, claims=False, covers=None)
    keys = {"group": "group", "cluster": "site"} | rows.keys
    return answered(no_answer, frame.sample(frac=1, random_state=rng), keys, upper - lower if shift else 0.0, rng)
