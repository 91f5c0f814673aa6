"""One sample against a target."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.observations import Observations
from bayesbrief.designs.design import Design


class OneSample(Design):
    name = "one_sample"
    relation = "target"

    def sides(self, sample: Observations, analysis: Analysis) -> tuple[str, str | None]:
        return sample.labels[0], f"{self.reference:g}"

    def level_names(self, sample: Observations) -> list[str]:
        return ["target", *sample.labels]

    def centres(self) -> dict[str, int]:
        return {"group_centre": 1}

    def baseline_level(self, levels: list[float]) -> float:
        return self.reference
