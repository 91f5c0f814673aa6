"""The decision of an analysis with `outcomes`, as reports/NAME.json holds it."""

from typing import Literal

from bayesbrief.config.analysis import Role
from bayesbrief.config.strict import RawSettings
from bayesbrief.results.base import FORMAT_VERSION, Frozen, Interval, Number
from bayesbrief.results.comparison import Decision, Estimate, Risk
from bayesbrief.results.sensitivity import Forecast
from bayesbrief.results.verdict import Action, Verdict

type Bears = Literal["blocks", "harms", "holds_up"]


class Recommendation(Frozen):
    action: Action | None
    """Null if the primary outcome has none of its own."""
    group: str | None
    """The arm that the action is about. Null if the primary outcome's analysis failed."""


class OutcomeEntry(Frozen):
    name: str
    column: str
    role: Role | None
    error: str | None = None
    """Why its analysis failed."""
    sha256: str | None = None
    stated_settings: RawSettings = {}
    label: str = ""
    """Empty until the report has worded it, as is all other text here."""


class Row(Decision):
    """One outcome in one arm. A secondary outcome's verdict is after the discount for their number."""

    outcome: str
    comparison: int | None = None
    """Its number in the outcome's own results. Null if it failed, compares other groups or chooses between models."""
    estimate: Number = None
    hdi: Interval | None = None
    rope: Interval | None = None
    """Null unless the analyst set it."""
    lift: Estimate | None = None
    log_bf10: Number = None
    rules_out_harm: bool = False
    succeeds: bool = False
    bears: Bears | None = None
    """How it stands in the way of adopting the arm."""
    forecast: Forecast | None = None
    standing: str = ""


class Arm(Frozen):
    group: str | None
    baseline: str | None
    action: Action | None
    rows: list[Row]
    """In the order of `outcomes`."""
    risk: Risk | None = None
    """Of the primary outcome, while the action is to wait. `favours_group` allows for the guardrails."""
    label: str = ""
    headline: str = ""
    summary: str = ""
    """For when another arm leads."""


class PastRecommendation(Recommendation):
    produced: str
    label: str


class DecisionChanges(Frozen):
    since: str
    data_changed: bool
    settings: list[str]
    moved: bool
    """Whether the leading arm or its action did."""
    earlier: list[PastRecommendation]
    """Each decision before this one with the day that it was first made, oldest first."""


class ExperimentResults(Frozen):
    format_version: int = FORMAT_VERSION
    name: str
    status: Literal["ok"] = "ok"
    produced: str
    question: str = ""
    headline: str = ""
    decision: Recommendation
    verdict: Verdict
    """Of the primary outcome, in the leading arm."""
    lead: int
    arms: list[Arm]
    tied_with: list[str] = []
    """The arms that could be adopted too, and cannot be told from the leading one."""
    outcomes: list[OutcomeEntry]
    finished: bool = False
    changes: DecisionChanges | None = None

    @property
    def leading(self) -> Arm:
        return self.arms[self.lead]

    @property
    def primary(self) -> int:
        return [outcome.role for outcome in self.outcomes].index("primary")


class PartOf(Frozen):
    """What an outcome's own report quotes in place of advice of its own."""

    name: str
    role: Role | None
    decision: Recommendation
    quote: str
    """The decision's headline."""
