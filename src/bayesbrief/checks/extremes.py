"""Values too absurd to be measurements."""

from collections.abc import Callable

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.tally import Tally
from bayesbrief.results.finding import Finding

LONE_FACTOR = 10
FEW, FEW_FACTOR = 3, 100_000  # further than any real tail, and enough to break the Normal models' arithmetic
FEWEST_OTHERS = 5  # with fewer values away from the median, a tenfold gap is ordinary


def set_aside_absurd(
    sample: Observations, working: Observations, locate: Callable[[int], str]
) -> tuple[Observations, list[Finding]]:
    """In each numeric column, leave out a lone value far beyond the others, or a few that are wildly so.

    `working` has the outcome on the scale where it is judged.
    """
    findings, left_out = [], set()
    for values, judged in zip(_numeric_columns(sample), _numeric_columns(working), strict=True):
        for position in (positions := _absurd(judged, working)):
            what, how_many = "value" if sample.before is None else "change", "lone" if len(positions) == 1 else "few"
            facts = {"row": locate(sample.row[position]), "factor": FEW_FACTOR}
            observed = {"value": values[position]}
            findings.append(Finding(code="absurd_value", case=f"{how_many}_{what}", facts=facts, observed=observed))
            left_out.add(position)
    return sample.without_one_each(list(left_out)) if left_out else sample, findings


def _numeric_columns(sample: Observations) -> list[np.ndarray]:
    covariates = [sample.covariate_block(i)[:, 0] for i, each in enumerate(sample.adjusted) if each.columns == 1]
    return [values for values in (sample.y, sample.x, *covariates) if values is not None]


def _absurd(values: np.ndarray, sample: Observations) -> list[int]:
    members = [sample.group == index for index in range(sample.group_count)]
    tallies = sample.tallies if values is sample.y else [Tally.of(values[m], sample.weight[m]) for m in members]
    distance = np.abs(values - np.array([tally.median for tally in tallies])[sample.group])
    others = sample.weight[distance > 0].sum() - 1
    furthest: list[int] = []
    absurd = []
    while len(furthest) < FEW and others - len(furthest) >= FEWEST_OTHERS and sample.weight[distance.argmax()] == 1:
        furthest.append(int(distance.argmax()))
        nearest, distance[furthest[-1]] = distance[furthest[-1]], 0
        if nearest >= (LONE_FACTOR if len(furthest) == 1 else FEW_FACTOR) * distance.max():
            absurd = furthest.copy()
    return absurd
