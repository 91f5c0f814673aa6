"""Amounts on a log scale, spoken of in ratios."""

from math import floor, log10
from typing import TYPE_CHECKING, ClassVar

from bayesbrief.report.sentences import outcomes
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.numbers import fixed, rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import AnyComparison, Compared, Comparison
from bayesbrief.results.verdict import CLAIMS

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture

TIMES_FROM = 2  # "2.5 times as high" reads better than "150% higher"

# {ratio} is "2.5 times as high" or "15% lower", and {than} is the word that follows it.
_OF_SLOPE = "With {each_step}, {outcome} was typically about {ratio}{adjustment}{doubt}."
OPENINGS: Slot = {
    "found": {
        "slope": _OF_SLOPE,
        "target": "{outcome} was typically about {own_level}, which is {ratio} {than} the target of {other_level}.",
        "": "{outcome} was typically about {ratio} for {group} {than} for {baseline}{adjustment}: {own_level} against "
        "{other_briefly}.",
    },
    "levels": {"slope": _OF_SLOPE, "": outcomes.of_levels("{outcome}", "was typically")["levels"]},
}
CLOSINGS: Slot = {
    "leaning": "That could still be chance, though it could be as much as {furthest}.",
    "either_way": {
        "slope": "With each step it could really be anywhere {ratios}.",
        "target": "Compared with the target, it could really be anywhere {ratios}.",
        "": "For {group} it could really be anywhere {ratios}.",
    },
    "one_way": "The true figure is {likely} {between}.",
}
RATIO: Slot = {"times": "{size} times as high", "higher": "{size} higher", "lower": "{size} lower"}
IN_UNITS: Slot = {
    "slope": "Around the average of {group}, that is about {gap} a step.",
    "": "That is a gap of about {gap}.",
}
READ_AS = "The amounts are compared by their ratio."
METHODS: Slot = {
    "rounded": "The models, and that step, were for the logarithms; the ratio is that of geometric means.",
    "censored": "The models were for the logarithms; the ratio is that of geometric means. A value beyond a "
    "detection limit contributed the probability of lying there. Observed means and medians fill such values in "
    "from a lognormal fit.",
    "": "The models were for the logarithms; the ratio is that of geometric means.",
}
_WITHOUT_OUTLIER_MODELS = "which would mislead the models that allow for outliers, so those are left out."


class PositiveVoice(Voice):
    findings: ClassVar = {
        "detection_limit": {
            "": "{beyond:,} of the {n:,} values are known only to lie beyond a limit of detection. They count as "
            "just that, and no average is given."
        },
        "tied_values": {
            "pile_of_amounts": "Many values are exactly {value:g}, " + _WITHOUT_OUTLIER_MODELS,
            "pile_of_ratios": "Many values changed by exactly the same share, " + _WITHOUT_OUTLIER_MODELS,
        },
    }
    likelihoods: ClassVar = {
        "lognormal": outcomes.Likelihood("Lognormal", "no outliers"),
        "log_student_t": outcomes.Likelihood("Log Student-t", "some outliers"),
    }

    @property
    def speaks_in_ratios(self) -> bool:
        return any(each.ratio for each in self.results.comparisons)

    def openings(self, comparison: Compared) -> Slot:
        return OPENINGS if comparison.ratio else super().openings(comparison)

    def closings(self, comparison: Compared) -> Slot:
        return CLOSINGS if comparison.ratio else super().closings(comparison)

    def own_values(self, comparison: Compared) -> dict[str, object]:
        if not isinstance(comparison, Comparison) or not (ratios := self._ratios(comparison)):
            return {}
        estimate, hdi = ratios
        low, high = sorted(hdi, reverse=hdi[1] < 1)
        # Within one phrase the two ends are both multiples or both percentages.
        way = "lower" if high < 1 else _way(estimate)
        return {
            "ratio": _in_words(estimate, _way(estimate), hdi),
            "than": "as" if _way(estimate) == "times" else "than",
            "ratios": f"from {_in_words(low, _way(low), hdi)} to {_in_words(high, _way(high), hdi)}",
            "between": f"between {_size(low, way, hdi)} and {_in_words(high, way, hdi)}",
            "furthest": _in_words(high, _way(high), hdi),
        }

    def further_sentences(self, comparison: Comparison) -> list[str]:
        if not comparison.ratio or comparison.verdict not in CLAIMS:
            return super().further_sentences(comparison)
        gap = self.gap(comparison.estimate, comparison.hdi)
        return [say(IN_UNITS, self.relation, gap=gap, **self.names(comparison))]

    @property
    def read_as(self) -> str:
        return READ_AS

    @property
    def methods(self) -> str:
        is_censored = any(note.code == "detection_limit" for note in self.results.notes)
        return say(METHODS, "censored" if is_censored else None, "rounded" if self.results.inferred.rounding else None)

    @property
    def centre(self) -> str:
        return "median"

    @property
    def effect_name(self) -> str:
        return "Log ratio"

    @property
    def simulated_label(self) -> str:
        return "Ratio within each pair" if self.relation == "change" else self.axis_label

    def picture(self, comparison: AnyComparison) -> tuple[Picture, str]:
        from bayesbrief.report.figures.log_axis import log_line, log_spread

        return log_line(self.unstepped, comparison) if self.relation == "slope" else log_spread(self, comparison)

    def _ratios(self, comparison: Comparison) -> tuple[float, Interval] | None:
        """The estimate and interval; for a slope, per step."""
        if not comparison.ratio:
            return None
        estimate, low, high = ((each or 0) ** self.step for each in (comparison.ratio.estimate, *comparison.ratio.hdi))
        return estimate, (low, high)


VOICE = PositiveVoice


def _way(ratio: float) -> str:
    if ratio >= TIMES_FROM:
        return "times"
    return "higher" if ratio > 1 else "lower"


def _size(ratio: float, way: str, hdi: Interval) -> str:
    """With digits enough to tell the interval's ends apart, and a ratio from both 0 and 1."""
    finest = min(hdi[1] - hdi[0], ratio) or 1
    if way == "times":
        decimals = max(1 - floor(log10(ratio)), -floor(log10(finest)))
        return fixed(ratio, decimals + (round(ratio, decimals) == 1))
    decimals = max(0, -floor(log10(100 * finest / 5)))
    percent = 100 * abs(ratio - 1)
    return f"{fixed(percent, decimals) if percent < 100 else rough(percent)}%"


def _in_words(ratio: float, way: str, hdi: Interval) -> str:
    return say(RATIO, way, size=_size(ratio, way, hdi))
