"""The results of one analysis, as reports/NAME.json holds them."""

from typing import Any, Literal

from pydantic import TypeAdapter

from bayesbrief.config.analysis import Kind
from bayesbrief.config.strict import RawSettings
from bayesbrief.results.base import FORMAT_VERSION, Frozen, Interval, Number, if_any
from bayesbrief.results.changes import Changes, TrendPoint
from bayesbrief.results.choice import Choice, Ranking
from bayesbrief.results.comparison import AnyComparison, Estimate
from bayesbrief.results.data import Chart, CovariateEntry, DataSource, Dots, GroupSummary, Inferred, RowCounts
from bayesbrief.results.experiment import ExperimentResults, PartOf
from bayesbrief.results.failure import Failure
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import DesignName, Layout
from bayesbrief.results.models import Classical, FitChecks, GridMasses, Inclusion, LooGain, ModelRow, NestedPair
from bayesbrief.results.sensitivity import Forecast, Interaction, JudgedLook, ModelFit, SegmentEstimate, Sensitivity
from bayesbrief.results.settings import Settings
from bayesbrief.results.verdict import Disagreement, Standing, Verdict


class Level(Estimate):
    p_highest: float
    p_lowest: float


class Coefficient(Estimate):
    model: str
    name: str
    mean: Number
    sd: Number


class FrontRunner(Frozen):
    """Of three or more groups, the likeliest to be best or, without `better`, highest."""

    group: str
    probability: float
    is_unproven: bool
    """Whether other groups differ clearly from the baseline while this one does not."""


class Plots(Frozen):
    groups: list[GroupSummary]
    dots: Dots | None
    x: list[float] | None
    grid: GridMasses | None
    chart: Chart | None = None
    boxes: list[Interval | None] | None = None
    bins: list[tuple[float, float]] | None = None
    """With `boxes`, in place of `dots` when single values may not be shown."""


class Results(Frozen):
    format_version: int = FORMAT_VERSION
    name: str
    status: Literal["ok"] = "ok"
    produced: str
    question: str = ""
    headline: str = ""
    """Like `question`, empty until the report has worded it."""
    verdict: Verdict
    featured: int
    lead: int
    """The comparison that was tested further. It equals `featured`, except in what release 0.1 stored."""
    comparisons: list[AnyComparison]
    front_runner: FrontRunner | None = None
    tied_with: list[str] = []
    """The arms that could be adopted too, and cannot be told from the featured one."""
    choice: Choice | None = if_any()
    """With `ranking`, in place of comparisons, where the analyst's own models have nothing to contrast."""
    ranking: Ranking | None = if_any()
    part_of: PartOf | None = None
    """With `outcomes`: the decision that this outcome feeds."""
    alarms: list[Finding]
    notes: list[Finding]
    ignored: list[Finding] = []
    kind: Kind
    design: DesignName
    layout: Layout
    inferred: Inferred
    data: DataSource
    rows: RowCounts
    covariates: list[CovariateEntry] = []
    groups: list[GroupSummary]
    models: list[ModelRow]
    inclusion: Inclusion
    loo_gain: LooGain | None
    savage_dickey: list[NestedPair]
    log_bf_any: Number
    rests_on_averages: bool
    disagreements: list[Disagreement] = []
    classical: Classical
    coefficients: list[Coefficient]
    sensitivity: Sensitivity
    forecast: Forecast | None
    looks: list[JudgedLook]
    segments: list[SegmentEstimate]
    other_harms: dict[str, list[SegmentEstimate]] | None = if_any()
    """By group: the segments harmed in comparisons other than the leading one."""
    interaction: Interaction | None = if_any()
    levels: list[Level]
    checks: FitChecks | None
    fit_check: ModelFit | None = None
    plots: Plots
    changes: Changes | None = None
    trend: list[TrendPoint] = []
    settings: Settings
    stated_settings: RawSettings
    versions: dict[str, str]

    @property
    def raised(self) -> list[Finding]:
        """The alarms, whether or not `ignore` overruled them."""
        return self.alarms + self.ignored

    @property
    def cautions(self) -> list[Finding]:
        """The alarms that the headline leaves out. It gives those that withhold the verdict."""
        return [alarm for alarm in self.alarms if alarm.effect != "withhold"]

    @property
    def standings(self) -> dict[str, Standing]:
        if self.choice:
            leaders = [self.choice.best or "", *self.choice.tied_with]
            return dict.fromkeys(leaders, Standing(verdict=self.verdict, side=0))
        return {each.group: Standing(verdict=each.verdict, side=each.side) for each in self.comparisons}


type Published = Results | ExperimentResults | Failure


def json_schema() -> dict[str, Any]:
    heading = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "bayesbrief results"}
    return heading | TypeAdapter(Results | ExperimentResults | Failure).json_schema(mode="serialization")
