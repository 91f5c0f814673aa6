"""A range against its bar, small enough for a row of a table. templates/macros.html draws it."""

from dataclasses import dataclass

from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import Comparison


@dataclass(frozen=True)
class IntervalPlot:
    """Positions from 0 to 100, with zero in the middle."""

    estimate: float
    hdi: list[float]
    rope: list[float]
    words: str
    better: str | None


def interval_plot(voice: Voice, comparison: Comparison) -> IntervalPlot:
    reach = max(map(abs, (*comparison.hdi, *comparison.rope))) / 46

    def place(value: float) -> float:
        return round(50 + value / reach, 1)

    hdi, rope = list(map(place, comparison.hdi)), list(map(place, comparison.rope))
    return IntervalPlot(place(comparison.estimate), hdi, rope, voice.interval(comparison.hdi), voice.settings.better)
