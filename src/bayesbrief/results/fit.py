"""All that the models found. Wording, ROPE and width of interval affect only which contrast is tested further."""

from typing import Literal

from bayesbrief.config.alarm_codes import AlarmCode
from bayesbrief.config.analysis import Kind
from bayesbrief.results.base import Frozen, Interval, Number, OpenInterval
from bayesbrief.results.choice import Contest
from bayesbrief.results.data import Binned, Chart, CovariateEntry, DataSource, Dots, GroupSummary, Inferred, RowCounts
from bayesbrief.results.effect_prior import EffectPrior
from bayesbrief.results.finding import Fact, Finding
from bayesbrief.results.models import Classical, FitChecks, GridMasses, Inclusion, LooGain, ModelRow, NestedPair

type DesignName = Literal["groups", "paired", "one_sample", "regression", "slopes"]
type Relation = Literal["groups", "change", "target", "slope", "slopes"]
type EstimandKey = Literal[
    "typical",
    "average",
    "rate",
    "slope",
    "slopes",
    "at_least",
    "median",
    "time_without_event",
    "per_unit",
    "ratio_of_totals",
    "percentile",
]
type Scale = Literal["outcome", "proportion"]
type LinkName = Literal["identity", "logit", "log"]
type Picture = Literal[
    "dots", "bars", "line", "lines", "stacked", "log_dots", "survival", "rates", "percentiles", "summaries"
]
type Statistic = Literal["mean", "median", "own"]
"""`own` is the family's own measure of a group, such as a share of answers or a ratio of totals."""
type VariantChange = Literal["likelihood", "default_priors", "without_rows", "without_cluster", "with_absurd_value"]


class Layout(Frozen):
    """What the family and the design tell the stages that know neither."""

    relation: Relation
    is_choice: bool
    """Whether the sides are options to choose between, as arms are and visits are not."""
    scale: Scale
    link: LinkName
    picture: Picture
    voice: str | None = None
    """The module of report/kinds/ that words it, where the usual sentences will not do."""
    facts: dict[str, Fact] = {}
    """What the family's sentences name, such as the horizon."""

    @property
    def counts_events(self) -> bool:
        """As against shares that were averaged within each subject first."""
        return self.scale == "proportion" and self.link != "identity"

    @property
    def predicts_shares(self) -> bool:
        """Whether the predictive check is of one share a group, as against a range of values."""
        return self.counts_events or self.link == "logit"


class StoredPosterior(Frozen):
    values: list[float]
    """Quantiles at evenly spaced Normal scores or, with `masses`, the possible values."""
    masses: list[float] | None


class Weighed(Frozen):
    posterior: StoredPosterior
    log_bf10: Number
    cautious_log_bf10: Number
    """Where a small group may be noisier than it looks."""
    relative: StoredPosterior | None = None
    """The group's level over the baseline's, where both are above zero."""
    prior: EffectPrior | None = None
    """Of the Bayes factor, unless the analyst stated it."""


class Medians(Frozen):
    difference: float
    interval: Interval | None


class Evidence(Frozen):
    """All that a verdict needs, apart from the ROPE."""

    main: Weighed
    average: Weighed | None
    prior_free: OpenInterval | None
    medians: Medians | None
    flat_prior: OpenInterval | None = None
    """The 95% interval without the prior on the effect, which must agree before harm is ruled out."""


class Levels(Frozen):
    """What page one quotes beside a difference."""

    statistic: Statistic
    baseline: float
    group: float
    is_adjusted: bool = False


class Ratio(Frozen):
    name: str
    log_posterior: StoredPosterior


class Contrast(Frozen):
    group: str
    baseline: str | None
    estimand: EstimandKey
    evidence: Evidence | Finding
    """Or why there is none."""
    prior_p_difference: float
    levels: Levels
    has_percentage: bool
    """Whether the difference means something as a share of the baseline's level."""
    conventional_rope: float
    quantities: dict[str, StoredPosterior]
    log_side_ratio: Number
    non_zero_share: Evidence | None
    ratio: Ratio | None = None
    tail: Evidence | None = None
    """Of the 95th percentile, where it may tell another story than the typical case."""


class PriorWidth(Frozen):
    factor: float
    evidence: Evidence


class Variant(Frozen):
    change: VariantChange
    evidence: Evidence
    likelihood: str | None = None
    count: int | None = None
    rows: list[str] | None = None


class Look(Frozen):
    n: int
    until: str | None
    evidence: Evidence


class Segment(Frozen):
    label: str | None
    """None for the rows that have no label."""
    n: int
    evidence: Evidence | None
    pooled: StoredPosterior | None = None
    """The difference, drawn towards the other segments'."""


class Robustness(Frozen):
    """Of one contrast."""

    contrast: int
    prior_widths: list[PriorWidth] = []
    variants: list[Variant] = []
    looks: list[Look] = []
    segments: list[Segment] = []
    log_bf_interaction: Number = None
    checks: FitChecks | None = None


class GroupLevel(Frozen):
    posterior: StoredPosterior
    p_highest: float
    p_lowest: float


class CoefficientRow(Frozen):
    model: str
    name: str
    mean: Number
    sd: Number
    posterior: StoredPosterior


class FitRecord(Frozen):
    kind: Kind
    design: DesignName
    layout: Layout
    inferred: Inferred
    data: DataSource
    rows: RowCounts
    covariates: list[CovariateEntry] = []
    groups: list[GroupSummary]
    groups_as_modelled: list[GroupSummary]
    dots: Dots = Dots(groups=[], pairs=None)
    binned: Binned = Binned(boxes=None, bins=None)
    chart: Chart | None = None
    findings: list[Finding]
    ignore: list[AlarmCode]
    models: list[ModelRow]
    inclusion: Inclusion = Inclusion()
    loo_gain: LooGain | None = None
    log_bf_any: Number = None
    rests_on_averages: bool = False
    """Whether `log_bf_any` comes from Normal models alone, whichever model is the most probable."""
    savage_dickey: list[NestedPair] = []
    classical: Classical = Classical()
    levels: list[GroupLevel] = []
    x_shown: list[float] | None = None
    coefficients: list[CoefficientRow]
    grid: GridMasses | None = None
    contrasts: list[Contrast] = []
    contest: Contest | None = None
    """In place of contrasts, where the question is which model is best."""
    robustness: Robustness = Robustness(contrast=0)
    other_segments: dict[int, list[Segment]] = {}
    """By contrast, apart from that of `robustness`. A decision across outcomes may favour any of them."""
    versions: dict[str, str]
