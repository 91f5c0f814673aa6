"""A percentile, spoken of as the value that so many cases in a hundred stay below."""

from typing import TYPE_CHECKING, ClassVar

from bayesbrief.report.sentences import outcomes
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison, Compared, Comparison

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture

ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}
QUESTIONS = outcomes.questions_about("the {percentile} of {outcome}")
OPENINGS = outcomes.of_levels("The {percentile} of {outcome}")
MEANING = "The {percentile} is the value that {share}% of cases do not exceed."
READ_AS = "Only the {percentile} is compared."
METHODS: Slot = {
    "target": "The models were for whether a value exceeds the target, and give the Bayes factor alone.",
    "": "The models were for whether a value exceeds the pooled {percentile}, and give the Bayes factor alone.",
}
ESTIMATED_BY: Slot = {
    "subjects": "from the Bayesian bootstrap over subjects, whose rows were weighted by their design effect",
    "clusters": "from the Bayesian bootstrap over clusters, whose rows were weighted by their design effect",
    "": "from the Bayesian bootstrap",
}
_TOO_FEW = "It takes {needed} values beyond a percentile to measure it, and p{percentile:g} has only {beyond}"


class PercentileVoice(Voice):
    findings: ClassVar = {
        "too_few_beyond": {
            "rows": _TOO_FEW + " in the smallest group. Set {fixes[0]}, or collect more.",
            "subjects": _TOO_FEW + " once rows of the same subject are discounted. Set {fixes[0]}, or collect more "
            "subjects.",
            "clusters": _TOO_FEW + " once rows of the same {column:noun} are discounted. Set {fixes[0]}, or collect "
            "more {column:plural}.",
        },
        "percentile_ties": {
            "": "Many values tie at the percentile, so its range is widened by one step between values."
        },
    }
    likelihoods: ClassVar = {"bernoulli": outcomes.Likelihood("Bernoulli", "high or not")}
    questions: ClassVar[Slot] = QUESTIONS

    @property
    def share(self) -> float:
        share = self.layout.facts["percentile"]
        assert isinstance(share, int | float)
        return share

    @property
    def percentile(self) -> str:
        is_regular = self.share % 1 or self.share // 10 == 1
        return f"{self.share:g}{'th' if is_regular else ORDINAL_ENDINGS.get(int(self.share) % 10, 'th')} percentile"

    @property
    def measure(self) -> str:
        return f"the {self.percentile} of {self.outcome}"

    def openings(self, comparison: Compared) -> Slot:
        return OPENINGS

    def own_values(self, comparison: Compared) -> dict[str, object]:
        return {"percentile": self.percentile}

    def further_sentences(self, comparison: Comparison) -> list[str]:
        meaning = say(MEANING, percentile=self.percentile, share=rough(self.share, 6))
        return [*super().further_sentences(comparison), meaning]

    @property
    def heading(self) -> str:
        return f"{self.outcome_name} ({self.percentile})"

    @property
    def read_as(self) -> str:
        return say(READ_AS, percentile=self.percentile)

    @property
    def methods(self) -> str:
        return say(METHODS, self.relation, percentile=self.percentile)

    @property
    def estimated_by(self) -> str:
        has_subjects = any(note.case == "percentile" for note in self.results.notes)
        return say(ESTIMATED_BY, "clusters" if self.cluster else None, "subjects" if has_subjects else None)

    @property
    def centre(self) -> str:
        return "share of high values"

    @property
    def effect_name(self) -> None:
        return None

    @property
    def observed_table(self) -> tuple[list[str], list[list[str]]]:
        def shown(value: float | None) -> str:
            return "–" if value is None else rough(value, 4)

        rows = [
            [self.name(group.label), f"{group.n:,}", *map(shown, (group.mean, group.median, group.level))]
            for group in self.results.groups
        ]
        return ["Group", "n", "Mean", "Median", self.percentile], rows

    @property
    def simulated(self) -> str:
        return "shares for a study of this size"

    @property
    def simulated_label(self) -> str:
        return "Share above the target" if self.relation == "target" else f"Share above the pooled p{self.share:g}"

    def picture(self, comparison: AnyComparison) -> tuple[Picture, str]:
        from bayesbrief.report.figures.percentiles import percentile_figure

        return percentile_figure(self, comparison, self.percentile)


VOICE = PercentileVoice
