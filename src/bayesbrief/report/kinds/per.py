"""Counts per exposure and ratios of totals. Every amount says what it is per."""

import re
from collections.abc import Mapping, Sequence
from math import ceil, log10
from typing import TYPE_CHECKING, ClassVar

from bayesbrief.report.sentences import outcomes
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.nouns import singular
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import CURRENCIES, Voice, with_unit
from bayesbrief.results.comparison import AnyComparison, Compared
from bayesbrief.results.data import GroupSummary
from bayesbrief.results.fit import Scale

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture

SMALL_LEVEL, SMALL_PRICE = 0.5, 0.1  # anything less is quoted per 100 or more

FINDINGS = {
    "extra_variation": {
        "one_row_each": "With one row for each group, the answer assumes that events happen independently at a steady "
        "rate. If they come in bursts it is too sure; a row for each unit or period would show that."
    },
    "unequal_exposure": {
        "": "The groups differ in '{column}', and the counts grow with it, so comparing the counts as they stand would "
        "mislead. Set {fixes[0]} to compare rates. If the counts themselves are the question, set {fixes[1]}."
    },
    "uneven_counts": {
        "rate_follows_exposure": "Large and small units have different rates, so the answer comes from models of each "
        "group's totals.",
        "rate_follows_exposure_with_prior": "Large and small units have different rates, which the usual models of "
        "counts do not allow, so a `prior` on their ratio cannot be used. Remove it, or set {fixes[0]}.",
    },
}
QUESTIONS: Slot = {"proportion": outcomes.QUESTION, "": outcomes.questions_about("{measure}")}
# By link: the count models have a log link, and those of a ratio of totals have none.
READ_AS: Slot = {
    "log": "Events are counted {per}.",
    "": "What is compared is each group’s total {per}.",
}
METHODS: Slot = {
    "log": "The logarithm of the exposure is an offset, and adjusted rates count each row by its exposure.",
    "": "The models are of each unit's delta-method value, whose mean is the ratio of the totals; its residual is "
    "enlarged for the unit's leverage, as in the jackknife.",
}
SIMULATED: Slot = {"log": "rates of single rows", "": "delta-method values"}


class PerVoice(Voice):
    findings: ClassVar[Mapping[str, Mapping[str, str]]] = FINDINGS
    questions: ClassVar[Slot] = QUESTIONS

    def openings(self, comparison: Compared) -> Slot:
        scale: Scale = "proportion" if self._reads_as_rate else "outcome"
        return outcomes.OPENINGS[scale, "slope" if self.relation == "slope" else "average"]

    def own_values(self, comparison: Compared) -> dict[str, object]:
        return {"measure": self.outcome if self._name_says_per else f"{self.outcome} {self._per(1)}"}

    @property
    def measure(self) -> str:
        return f"the rate of {self.outcome}" if self._reads_as_rate else self.outcome

    @property
    def read_as(self) -> str:
        return super().read_as if self.is_rate else say(READ_AS, self.layout.link, per=self._per(1))

    @property
    def methods(self) -> str:
        return say(METHODS, self.layout.link)

    @property
    def simulated(self) -> str:
        return say(SIMULATED, self.layout.link)

    @property
    def observed_table(self) -> tuple[list[str], list[list[str]]]:
        voice, rows = self.unstepped, []
        for group in self.results.groups:
            level = rough(voice.per_unit * group.mean, 4)
            rows.append([self.name(group.label), f"{group.n:,}", *self.totals(group), level])
        return ["Group", "n", f"Total {self.amount}", f"Total {self.exposure}", self.axis_label], rows

    def picture(self, comparison: AnyComparison) -> tuple[Picture, str] | None:
        from bayesbrief.report.figures.totals import totals_figure

        return None if self.relation == "slope" else totals_figure(self, comparison)

    @property
    def amount(self) -> str:
        """What is added up: the revenue, of revenue per order."""
        return self.outcome_name.partition(" per ")[0]

    @property
    def exposure(self) -> str:
        return self.name(str(self.layout.facts["per"]), 30).replace("_", " ")

    def totals(self, group: GroupSummary) -> list[str]:
        """Of the outcome, and of what it is measured against."""
        assert group.totals
        totals = group.totals["outcome"], group.totals["per"]
        return [f"{total:,.0f}" if abs(total) >= 100 else rough(total, 3) for total in totals]

    @property
    def multiple(self) -> int:
        """How many units of exposure an amount is quoted for."""
        level = max(abs(group.mean) for group in self.results.plots.groups)
        if self.is_rate or not level or level >= (SMALL_PRICE if self._is_money else SMALL_LEVEL):
            return 1
        return 10 ** max(2, ceil(-log10(level)))

    @property
    def per_unit(self) -> float:
        return super().per_unit * self.multiple

    @property
    def axis_label(self) -> str:
        return super().axis_label + self._suffix

    @property
    def gap_unit(self) -> str:
        return (super().gap_unit + self._suffix).strip()

    def decimals(self, interval: Sequence[float]) -> int:
        decimals = super().decimals(interval)
        return 2 if decimals == 1 and self._is_money else decimals

    def gap(self, value: float, like: Sequence[float] | None = None) -> str:
        return with_unit(self.number(abs(value), like), super().gap_unit) + self._suffix

    def first_of_two(self, value: float, like: Sequence[float]) -> str:
        number = self.number(abs(value), like)
        return with_unit(number, super().gap_unit) if self._is_money else number

    def level(self, value: float, like: Sequence[float] | None = None) -> str:
        return super().level(value if like else value * self.multiple, like) + self._suffix

    @property
    def _reads_as_rate(self) -> bool:
        """Events and shares are spoken of as rates, and amounts as averages."""
        return self.is_rate or self.layout.link == "log"

    @property
    def _is_money(self) -> bool:
        return self.settings.unit in CURRENCIES

    @property
    def _name_says_per(self) -> bool:
        return " per " in (self.settings.outcome_name or "")

    @property
    def _suffix(self) -> str:
        is_plain = self.is_rate or (self._name_says_per and self.multiple == 1)
        return "" if is_plain else f" {self._per(self.multiple)}"

    def _per(self, multiple: int) -> str:
        """`per hour` and `per 1,000 hours`; but `per unit of “service”`, where the name is no plural."""
        name = self.exposure
        if not re.search(r"[^isu]s$", name):
            return f"per unit of “{name}”" if multiple == 1 else f"per {multiple:,} units of “{name}”"
        if multiple > 1:
            return f"per {multiple:,} {name}"
        return f"per {singular(name)}"


VOICE = PerVoice
