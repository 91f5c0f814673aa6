"""Values too absurd to be measurements."""

from collections.abc import Callable

import numpy as np

from bayesbrief.data.alarm import Alarm
from bayesbrief.data.sample import Sample
from bayesbrief.data.tally import Tally

LONE_FACTOR = 10
FEWEST_OTHERS = 5  # with fewer values away from the median, a tenfold gap is ordinary


def set_aside_absurd(sample: Sample, locate: Callable[[int], str]) -> tuple[Sample, list[Alarm]]:
    """Leave out a lone value ten times further from the median than any other, in each numeric column."""
    alarms = []
    for values, position in [(values, _lone(values, sample)) for values in _numeric_columns(sample)]:
        if position is not None:
            shown = "a change of " if sample.before is not None else ""
            message = (
                f"{locate(sample.row[position]).capitalize()} holds {shown}{values[position]:,.10g}, over ten times "
                "further from the middle than any other value. It is left out of the answer; check it."
            )
            alarms.append((position, Alarm("absurd_value", message)))
    if alarms:
        sample = sample.without_one_each(list({position for position, _ in alarms}))
    return sample, [alarm for _, alarm in alarms]


def _numeric_columns(sample: Sample) -> list[np.ndarray]:
    covariates = [] if sample.covariates is None else list(sample.covariates.T)
    return [values for values in (sample.y, sample.x, *covariates) if values is not None]


def _lone(values: np.ndarray, sample: Sample) -> int | None:
    members = [sample.group == index for index in range(sample.group_count)]
    tallies = sample.tallies if values is sample.y else [Tally.of(values[m], sample.weight[m]) for m in members]
    distance = np.abs(values - np.array([tally.median for tally in tallies])[sample.group])
    furthest = int(distance.argmax())
    largest, distance[furthest] = distance[furthest], 0
    is_alone = sample.weight[furthest] == 1 and sample.weight[distance > 0].sum() >= FEWEST_OTHERS
    return furthest if is_alone and largest >= LONE_FACTOR * distance.max() else None
