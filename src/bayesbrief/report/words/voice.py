"""How one analysis names its groups, its outcome and its amounts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import floor, log10
from typing import TYPE_CHECKING, ClassVar, Self

from bayesbrief.report.sentences import outcomes, page_one
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.nouns import noun, plural, singular
from bayesbrief.report.words.numbers import decimals_for, fixed, listed, rough
from bayesbrief.report.words.sides import direction
from bayesbrief.results.analysis import Results
from bayesbrief.results.comparison import AnyComparison, Compared, Comparison
from bayesbrief.results.fit import Layout, Relation
from bayesbrief.results.models import ModelRow
from bayesbrief.results.settings import Settings

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture

CURRENCIES = ("$", "£", "€", "¥", "₹")
LONGEST_NAME = 70
WIDEST_SPAN = 2000
YES, NO = ("1", "yes", "y", "true", "t"), ("0", "no", "n", "false", "f")
_NUMBER = re.compile(r"[-−]?[\d.]+")


def shorten(text: str, most: int) -> str:
    text = " ".join(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text).split())
    if len(text) <= most:
        return text
    tail = most // 3  # long labels often differ only at the end
    return f"{text[: most - tail - 1].rstrip()}…{text[-tail:].lstrip()}"


@dataclass(frozen=True)
class Voice:
    """A kind of outcome overrides what it needs, in report/kinds/."""

    results: Results
    is_stepped: bool = True

    findings: ClassVar[Mapping[str, Mapping[str, str]]] = {}
    """Sentences for the family's own findings, by code and case."""
    likelihoods: ClassVar[Mapping[str, outcomes.Likelihood]] = outcomes.LIKELIHOODS
    questions: ClassVar[Slot] = outcomes.QUESTION

    @property
    def speaks_in_ratios(self) -> bool:
        """Whether the headline itself gives the lift."""
        return False

    def openings(self, comparison: Compared) -> Slot:
        return outcomes.OPENINGS[self.layout.scale, comparison.estimand]

    def closings(self, comparison: Compared) -> Slot:
        return page_one.CLOSING

    def own_values(self, comparison: Compared) -> dict[str, object]:
        """Further values that its questions, openings and closings name, or replacements for the usual ones."""
        return {}

    def further_sentences(self, comparison: Comparison) -> list[str]:
        """For the answer box, beneath the headline."""
        return []

    @property
    def read_as(self) -> str:
        """Whatever was inferred is stated, so that a wrong guess shows."""
        event = self.results.inferred.event if self.is_rate else None
        values = {"event": event, "column": self.quoted(self.settings.outcome or ""), "records": self.file_records}
        return say(page_one.READ_AS, "event" if event else None, self.results.inferred.kind, **values)

    @property
    def methods(self) -> str:
        """What the methods paragraph adds about the family's models."""
        return ""

    @property
    def centre(self) -> str:
        """What the models with a difference let differ."""
        return outcomes.LINKS[self.layout.link].centre

    @property
    def effect_name(self) -> str | None:
        return outcomes.LINKS[self.layout.link].effect

    def model_traits(self, model: ModelRow) -> list[str]:
        """Beyond its means, spreads and likelihood."""
        return []

    @property
    def observed_table(self) -> tuple[list[str], list[list[str]]] | None:
        """Headings and rows, where means and SDs would mislead."""
        return None

    @property
    def heading(self) -> str:
        """For its row in a table of outcomes, where no sentence says what the numbers measure."""
        return self.outcome_name

    @property
    def axis_label(self) -> str:
        unit = "%" if self.is_rate else self.settings.unit
        return f"{self.outcome_name} ({unit})" if unit else self.outcome_name

    @property
    def simulated(self) -> str:
        """What the predictive check shows the range of."""
        return "rates for a study of this size" if self.counts_events else "values"

    @property
    def simulated_label(self) -> str:
        return f"Change in {self.axis_label}" if self.relation == "change" else self.axis_label

    @property
    def estimated_by(self) -> str | None:
        """Where the estimates come from, if not from the models."""
        return None

    def picture(self, comparison: AnyComparison) -> tuple[Picture, str] | None:
        """Its own picture of the data, with a caption. Import the figure here, as numbers alone need no matplotlib."""
        return None

    @property
    def settings(self) -> Settings:
        return self.results.settings

    @property
    def design(self) -> str:
        return self.results.design

    @property
    def layout(self) -> Layout:
        return self.results.layout

    @property
    def relation(self) -> Relation:
        return self.layout.relation

    @property
    def several(self) -> str | None:
        """The catalogue's tag for an analysis with several comparisons."""
        return "several" if len(self.results.comparisons) > 1 else None

    @property
    def is_rate(self) -> bool:
        """Also when each subject's yes-or-no rows were averaged into a share."""
        return self.layout.scale == "proportion"

    @property
    def counts_events(self) -> bool:
        return self.layout.counts_events

    @property
    def leaves_out_absurd(self) -> bool:
        return any(alarm.code == "absurd_value" for alarm in self.results.raised)

    @property
    def step(self) -> float:
        """How much of the predictor a slope is quoted for: 1, unless that is huge or tiny beside its range."""
        shown = self.results.plots.x if self.is_stepped else None
        span = max(shown) - min(shown) if shown else 1
        return 1 if 1 <= span <= WIDEST_SPAN else 10.0 ** floor(log10(span / 2))

    @property
    def unstepped(self) -> Self:
        """For levels, and for slopes as the JSON has them."""
        return replace(self, is_stepped=False)

    @property
    def per_unit(self) -> float:
        """Rates are stored as proportions and shown as percentages."""
        return (100 if self.is_rate else 1) * self.step

    @property
    def difference(self) -> str:
        return "link" if self.relation == "slope" else "difference"

    @property
    def records(self) -> str:
        """What the sample size counts. `rows_are` names a table's counts too, but not subjects with several rows."""
        rows, settings = self.results.rows, self.settings
        if rows.observations >= rows.used and settings.rows_are:
            return settings.rows_are
        if self.relation == "change":
            return "pairs"
        if settings.subject and rows.observations < rows.used:
            return plural(self.name(settings.subject), unnamed="subject")
        return "observations"

    @property
    def cluster(self) -> str | None:
        """What one cluster is called."""
        return next((noun(str(note.facts["column"])) for note in self.results.notes if note.code == "clustered"), None)

    @property
    def record_noun(self) -> str:
        return singular(self.records)

    @property
    def file_records(self) -> str:
        """What the lines of the file are."""
        rows = self.results.rows
        rows_are = self.settings.rows_are if rows.observations <= rows.used else None
        return rows_are or ("observations" if rows.observations == rows.used else "records")

    @property
    def sample_size(self) -> str:
        count = self.results.rows.observations
        return f"{count:,} {self.record_noun if count == 1 else self.records}"

    def name(self, label: str, most: int = LONGEST_NAME) -> str:
        shown = {key.strip().casefold(): value for key, value in self.settings.labels.items()}
        return shorten(shown.get(label.casefold(), label), most)

    def quoted(self, label: str) -> str:
        return f"“{self.name(label)}”"

    def group_name(self, label: str) -> str:
        """A bare code such as 1 or yes says nothing without its column."""
        name, column = self.name(label), getattr(self.settings, "group", None)
        if name != label or not isinstance(column, str) or self.relation == "slope" or self.settings.visit:
            return name
        if _NUMBER.fullmatch(label):
            return f"{self.name(column, 30)} {label}"
        return f"{self.name(column, 30)}: {label}" if label.casefold() in ("yes", "no", "true", "false") else name

    def group(self, label: str) -> str:
        return f"“{self.group_name(label)}”"

    @property
    def outcome_name(self) -> str:
        return self.settings.outcome_name or self.name(self.settings.outcome or "value")

    @property
    def outcome(self) -> str:
        """For use inside a sentence. A bare column name is quoted; a rate says which value it counts."""
        if self.settings.outcome_name:
            return self.settings.outcome_name
        event = self.results.inferred.event
        if not event or event.casefold() in YES:
            return f"“{self.outcome_name}”"
        if event.casefold() in NO:
            return f"no “{self.outcome_name}”"
        return f"“{shorten(event, 30)}” in “{self.outcome_name}”"

    @property
    def measure(self) -> str:
        """What is higher or lower, in a few words."""
        return f"the rate of {self.outcome}" if self.is_rate else self.outcome

    def way(self, difference: float) -> str:
        return direction(difference)

    @property
    def adjustment(self) -> str:
        names = [name for name in (self.settings.before, *self.settings.covariates) if name]
        terms = [self.quoted(name) for name in names if self.relation != "change"]
        if self.settings.models and self.results.comparisons[0].levels.is_adjusted:
            terms = ["the other columns in the models"]
        if self.settings.visit and self.relation != "change":
            terms.insert(0, "the earlier visit")
        return f", allowing for {listed(terms)}" if terms else ""

    def baseline(self, comparison: Compared) -> str:
        return "the target" if self.relation == "target" else self.group(comparison.baseline or "")

    def names(self, comparison: Compared) -> dict[str, str]:
        """The values that any sentence about a comparison may name."""
        group, baseline = self.group(comparison.group), self.baseline(comparison)
        return {"group": group, "baseline": baseline, "difference": self.difference}

    def decimals(self, interval: Sequence[float]) -> int:
        decimals = decimals_for([end * self.per_unit for end in interval])
        return 2 if decimals == 1 and self.gap_unit in CURRENCIES else decimals

    def number(self, value: float, like: Sequence[float] | None = None) -> str:
        """To the precision that the interval `like` warrants; without one, as it was stated."""
        return fixed(value * self.per_unit, self.decimals(like)) if like else rough(value * self.per_unit, 3)

    def interval(self, interval: Sequence[float]) -> str:
        return f"{self.number(interval[0], interval)} to {self.number(interval[1], interval)}"

    @property
    def gap_unit(self) -> str:
        return "percentage points" if self.is_rate or self.settings.unit == "%" else self.settings.unit or ""

    def gap(self, value: float, like: Sequence[float] | None = None) -> str:
        """The size of a difference, with its unit."""
        return with_unit(self.number(abs(value), like), self.gap_unit)

    @property
    def harm(self) -> str:
        return "fall" if self.settings.better == "higher" else "rise"

    def margin(self, comparison: Compared) -> str:
        """The harmful end of the ROPE."""
        end = 0 if self.settings.better == "higher" else 1
        if ratios := comparison.ratio_rope:
            return f"{rough(100 * abs(ratios[end] - 1), 4)}%"
        return self.gap(comparison.rope[end])

    def first_of_two(self, value: float, like: Sequence[float]) -> str:
        """The size at the start of a range, whose unit can wait for the end unless it is a prefix."""
        return self.gap(value, like) if self.gap_unit in CURRENCIES else self.number(abs(value), like)

    def level(self, value: float, like: Sequence[float] | None = None) -> str:
        if not self.is_rate:
            return with_unit(self.number(value, like) if like else rough(value, 12), self.settings.unit or "")
        if value == 1:
            return "100%"
        decimals = self.decimals(like) if like else 1
        while round(100 * value, decimals) >= 100:
            decimals += 1
        return f"{fixed(100 * value, max(decimals, 0))}%" if like else f"{rough(100 * value, 6)}%"


def with_unit(number: str, unit: str) -> str:
    if unit in CURRENCIES:
        return f"−{unit}{number[1:]}" if number.startswith("−") else f"{unit}{number}"
    if unit in ("", "%"):
        return number + unit
    if number == "1" and unit == "percentage points":
        return "1 percentage point"
    return f"{number}{'.0' if number.lstrip('−') == '1' else ''} {unit}"  # "1.0 inches", never "1 inches"
