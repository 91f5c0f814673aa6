"""Words for ordered answers."""

from typing import TYPE_CHECKING, ClassVar

from bayesbrief.report.sentences.catalogue import Slot
from bayesbrief.report.sentences.outcomes import Likelihood, of_levels, of_slope, questions_about
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison, Compared

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture

_SHARE = "the share with {outcome} at {answers}"
_OPPOSITE_EFFECTS = {
    "answers_spread": "The answers spread out {where}: more were at '{upper}' or above, but more were also below "
    "'{lower}'.",
    "answers_bunch": "The answers drew together {where}: fewer were below '{lower}', but fewer were also at '{upper}' "
    "or above.",
}
_VARIES = "The effect {where} is not the same all along the scale, so the result holds for this share only."
_CHOOSE = " Which end counts decides the answer. Set {fixes[0]} for the top, or {fixes[1]} for the bottom."
_ONE_END = " The result is about one share only."
_WHERE = {"groups": "for '{group}'", "slope": "as the predictor rose", "slopes": "for '{group}' as the predictor rose"}


def _by_relation(sentences: dict[str, str], ending: str = "", prefix: str = "") -> dict[str, str]:
    return {
        f"{prefix}{case}_{relation}": sentence.replace("{where}", where) + ending
        for case, sentence in sentences.items()
        for relation, where in _WHERE.items()
    }


class OrdinalVoice(Voice):
    findings: ClassVar = {
        "effect_varies": _by_relation({"cuts": _VARIES}),
        "crossing_curves": _by_relation(_OPPOSITE_EFFECTS, _CHOOSE)
        | _by_relation(_OPPOSITE_EFFECTS, _ONE_END, "stated_"),
    }
    likelihoods: ClassVar = {"cumulative_logit": Likelihood("Cumulative logit", "ordered answers")}
    questions: ClassVar[Slot] = questions_about("{outcome}")

    def openings(self, comparison: Compared) -> Slot:
        return of_slope(_SHARE) if self.relation == "slope" else of_levels(_SHARE)

    def own_values(self, comparison: Compared) -> dict[str, object]:
        return {"answers": self.counted}

    @property
    def measure(self) -> str:
        return self.outcome

    @property
    def scale(self) -> list[str]:
        chart = self.results.plots.chart
        assert chart, "ordered answers always have a chart"
        return chart.categories

    @property
    def counted(self) -> str:
        """The answers that the headline counts."""
        at_least = str(self.layout.facts["at_least"])
        return self.quoted(at_least) if at_least == self.scale[-1] else f"{self.quoted(at_least)} or above"

    @property
    def heading(self) -> str:
        return f"{self.outcome_name} (share at {self.counted})"

    @property
    def read_as(self) -> str:
        lowest, highest = self.quoted(self.scale[0]), self.quoted(self.scale[-1])
        return f"The answers run from {lowest} up to {highest}."

    @property
    def methods(self) -> str:
        return (
            f"The share at {self.counted} was the same or different, and the gaps between the cuts of the scale were "
            "the same (proportional odds) or different. The cumulative odds ratio is that under proportional odds."
        )

    @property
    def centre(self) -> str:
        return "share"

    @property
    def effect_name(self) -> str | None:
        return f"Log odds ratio of {self.counted}"

    @property
    def observed_table(self) -> tuple[list[str], list[list[str]]] | None:
        groups = self.results.groups
        rows = [
            [self.name(each), *(f"{(group.totals or {}).get(each, 0):,.0f}" for group in groups)] for each in self.scale
        ]
        rows.append(["All", *(f"{group.n:,}" for group in groups)])
        return ["Answer", *(self.name(group.label) for group in groups)], rows

    @property
    def axis_label(self) -> str:
        return f"{self.counted} (%)"

    @property
    def simulated(self) -> str:
        return "shares for a study of this size"

    def picture(self, comparison: AnyComparison) -> tuple[Picture, str] | None:
        from bayesbrief.report.figures.stacked import stacked_figure

        below = int(str(self.layout.facts["answers_below"]))
        return None if self.relation == "slope" else stacked_figure(self, self.counted, below)


VOICE = OrdinalVoice
