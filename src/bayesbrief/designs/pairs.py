"""The same units measured twice. The observations are the changes."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.designs.design import Design


class Pairs(Design):
    name = "paired"
    relation = "change"

    def sides(self, sample: Observations, analysis: Analysis) -> tuple[str, str | None]:
        return sample.labels[-1], sample.labels[0]

    def is_choice(self, analysis: Analysis) -> bool:
        """Two treatments of the same subjects are options; before and after are not."""
        return bool(analysis.group) and not analysis.visit
