"""The keys of one analysis, and their defaults."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, model_validator

from bayesbrief.config.alarm_codes import AlarmCode
from bayesbrief.config.combinations import check_combinations
from bayesbrief.config.prior import Prior
from bayesbrief.config.read_options import ReadOptions
from bayesbrief.config.rope import RopeSetting, parse_rope
from bayesbrief.config.strict import FileName, OneOrMore, RawSettings, Strict, as_list
from bayesbrief.config.user_model import UserModel, implied_kind

ROWS = "rows"  # `per: rows` counts each subject's rows
SIDES = {"higher": 1, "lower": -1}
_SOURCE_KEYS = ("data", "files", "query", "database", "query_timeout")

type Focus = Annotated[str, AfterValidator(_check_focus)]
type Kind = Literal["continuous", "binary", "count", "ordinal", "positive", "time"]
type Role = Literal["primary", "guardrail", "secondary"]


def percentile_of(focus: str | None) -> float | None:
    """0.95 for `p95`."""
    found = re.fullmatch(r"p(\d\d?(?:\.\d+)?)", focus or "")
    return float(found[1]) / 100 if found and float(found[1]) else None


def nested_columns(entry: str) -> list[str]:
    """Those of one entry of `cluster`, outermost first. A slash in a column's own name is written twice."""
    return [name.strip().replace("//", "/") for name in re.split(r"(?<!/)/(?!/)", entry)]


def _check_focus(focus: str) -> str:
    if focus not in ("typical", "average") and percentile_of(focus) is None:
        raise ValueError("it should be 'typical', 'average' or a percentile such as p95")
    return focus


def _check_rope(setting: RopeSetting) -> RopeSetting:
    parse_rope(setting)
    return setting


class Condition(Strict):
    exclude: OneOrMore[str] = Field([], alias="not", description="Values to leave out.")
    min: str | None = Field(None, description="Smallest number or earliest date to keep.")
    max: str | None = Field(None, description="Largest number or latest date to keep.")


class Visit(Strict):
    column: str = Field(description="Column that says which visit a row is.")
    before: str = Field(description="Its value at the earlier visit.")
    after: str = Field(description="Its value at the later visit.")


class Impact(Strict):
    times: PositiveFloat = Field(description="What to multiply the difference by. A rate counts as a proportion.")
    unit: str = Field("", description='The unit of the product, such as "$ a year".')


class Wording(Strict):
    """Keys that change the report but no fit."""

    question: str | None = Field(None, description="The question, in the reader's words.")
    data_note: str | None = Field(None, description="How the data were collected.")
    outcome_name: str | None = Field(None, description="What to call the outcome in sentences.")
    unit: str | None = Field(None, description="The outcome's unit, in the plural.")
    labels: dict[str, str] = Field({}, description="Display names of groups and columns.")
    better: Literal["higher", "lower"] | None = Field(None, description="Which direction is good.")
    rope: Annotated[RopeSetting, AfterValidator(_check_rope)] | None = Field(
        None, description='Smallest difference that matters: 1, [low, high], "0.5 points", "5% of baseline" or ratios.'
    )
    rope_reason: str | None = Field(None, description="Why that is the smallest difference that matters.")
    goal: Literal["better", "no_worse"] = Field("better", description="`no_worse`: is harm beyond `rope` ruled out?")
    role: Role | None = Field(None, description="Under `outcomes`: this outcome's part in the decision.")
    odds_needed: float = Field(10, ge=3, le=100, description="The Bayes factor that a claim takes.")
    finished: bool = Field(False, description="No more data will come, so the page never asks for more.")
    impact: Impact | None = Field(None, description="Scales the difference up, to money or people.")
    rows_are: str | None = Field(None, description="What a row is, in the plural.")
    hdi_prob: float = Field(0.95, ge=0.5, le=0.995, description="Probability inside the reported intervals.")
    max_age_days: int | None = Field(None, ge=0, description="Raise an alarm when the data are older than this.")
    accept_rows: int | None = Field(None, ge=1, description="After rows vanish in bulk: the new count to accept.")

    @property
    def good_side(self) -> int:
        """1 if higher is better, -1 if lower is, and 0 if neither."""
        return SIDES[self.better] if self.better else 0

    @property
    def asks_no_worse(self) -> bool:
        return self.goal == "no_worse" or self.role == "guardrail"


class Analysis(Wording):
    data: str | dict[str, str] = Field(
        description="Data file or glob, relative to the folder of the run; with `query`, one for each named table."
    )
    files: Literal["all", "latest"] = Field("all", description="Combine a glob's files, or read only the last.")
    read: ReadOptions = Field(ReadOptions(), description="Settings for an ambiguous file.")
    query: str | None = Field(None, min_length=1, description="One SQL SELECT, over the table `data` or in `database`.")
    database: str | None = Field(None, repr=False, description="SQLAlchemy URL; `${NAME}` reads the environment.")
    query_timeout: float = Field(300, gt=0, le=86_400, description="Seconds after which `query` is given up.")
    outcome: str | None = Field(None, description="Column that holds the result.")
    outcomes: dict[str, dict[str, Any] | None] | None = Field(None, description="Several outcomes: column: own keys.")
    kind: Kind | None = Field(None, description="Type of outcome; inferred when unset.")
    event: str | None = Field(None, description="The value, of a binary outcome or of `status`, that is the event.")
    levels: list[str] | None = Field(None, min_length=2, description="The ordered answers, lowest first.")
    at_least: str | None = Field(None, description="The answer from which the headline counts a share.")
    status: str | None = Field(None, description="With times: the column that says whether the event happened.")
    horizon: PositiveFloat | None = Field(None, description="With times: how far to look.")
    per: str | None = Field(None, description="Column that the outcome is measured against, or `rows`.")
    sd: str | None = Field(None, description="With `row_count`: column of SDs, when each row is a group's mean.")
    trials: str | None = Field(None, description="Column of totals, when `outcome` counts events.")
    row_count: str | None = Field(None, description="Column that says how many observations a row stands for.")
    group: str | None = Field(None, description="Column that names each row's group.")
    group_columns: list[str] | None = Field(None, min_length=2, description="One column of values per group.")
    baseline: str | None = Field(None, description="Group that the others are compared with.")
    subject: str | None = Field(None, description="Column that identifies the unit measured.")
    cluster: OneOrMore[str] = Field([], description="Columns whose rows are alike. `school/class` is nested.")
    per_subject: Literal["mean", "sum", "max"] | None = Field(None, description="How one subject's rows combine.")
    before: str | None = Field(None, description="Column with the earlier measurement.")
    visit: Visit | None = Field(None, description="Before and after, when each visit is a row of its own.")
    target: float | None = Field(None, description="Mean or rate that one sample is compared with.")
    predictor: str | None = Field(None, description="Numeric column with a slope; with `group`, slopes are compared.")
    covariates: OneOrMore[str] = Field([], description="Columns to adjust for.")
    categories: OneOrMore[str] = Field([], description="Covariates that are categories although written as numbers.")
    where: dict[str, Condition | OneOrMore[str]] = Field({}, description="Rows to keep, by column.")
    by: str | None = Field(None, description="Column of segments: does the difference depend on them?")
    order_by: str | None = Field(None, description="Column that orders rows in time.")
    cumulative: bool = Field(False, description="Rows are running totals by `order_by`; the last counts.")
    allocation: dict[str, PositiveFloat] = Field({}, description="Planned split between the groups.")
    independent_rows: bool = Field(False, description="Vouch that rows are independent, overruling the checks.")
    ignore: OneOrMore[AlarmCode] = Field([], description="Codes of the alarms to overrule.")
    focus: Focus | None = Field(
        None, description="What the verdict is about: typical, average or a percentile such as p95."
    )
    hypothesis: Literal["higher", "lower"] | None = Field(None, description="Adds a one-sided Bayes factor.")
    prior: Prior = Field(Prior(), description="Settings of the built-in models.")
    models: dict[FileName, UserModel] = Field({}, description="Your own models, in place of the built-in set.")
    difference: str | None = Field(None, description="With `models`: a coefficient, or one minus another.")
    criteria: OneOrMore[Literal["wbic", "kfold"]] = Field([], description="Further criteria to compute.")
    rounding: Literal["auto", "none"] | PositiveFloat = Field("auto", description="Step that values are rounded to.")
    engine: Literal["auto", "nuts"] = Field("auto", description="`nuts` fits every model with PyMC's NUTS.")
    seed: int = Field(1, ge=0, description="Seed of the random numbers.")

    @model_validator(mode="before")
    @classmethod
    def _categories_are_covariates(cls, settings: Any) -> Any:
        if not isinstance(settings, dict) or not settings.get("categories") or settings.get("models"):
            return settings
        covariates, categories = (as_list(settings.get(key, [])) for key in ("covariates", "categories"))
        return settings | {"covariates": [*covariates, *(name for name in categories if name not in covariates)]}

    @model_validator(mode="before")
    @classmethod
    def _one_source(cls, settings: Any) -> Any:
        if not isinstance(settings, dict) or not settings.get("database"):
            return settings
        if settings.get("data"):
            raise ValueError("`database` cannot be combined with `data`. Remove one of them")
        return settings | {"data": ""}

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        check_combinations(self)
        return self

    @property
    def stated_kind(self) -> Kind | None:
        """`levels`, `status` and some families in `models` each imply a kind."""
        if self.models and self.kind == "positive":  # each model's own family says how the amounts vary
            return "continuous"
        if self.kind:
            return self.kind
        if self.levels:
            return "ordinal"
        return "time" if self.status else implied_kind(self.models)

    @property
    def asks_for_percentile(self) -> bool:
        return percentile_of(self.focus) is not None

    @property
    def per_column(self) -> str | None:
        return None if self.per == ROWS else self.per

    @property
    def fit_settings(self) -> RawSettings:
        """All that a fit depends on, apart from the data's content."""
        return self.model_dump(mode="json", by_alias=True, exclude={*Wording.model_fields, *_SOURCE_KEYS})

    @property
    def stated(self) -> RawSettings:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    @property
    def outcome_columns(self) -> list[str]:
        """Those that hold the outcome, on one scale."""
        return self.group_columns or [name for name in (self.outcome, self.before) if name]

    @property
    def cluster_columns(self) -> list[str]:
        return list(dict.fromkeys(column for entry in self.cluster for column in nested_columns(entry)))

    @property
    def outermost_cluster_columns(self) -> list[str]:
        return [nested_columns(entry)[0] for entry in self.cluster]

    @property
    def model_columns(self) -> list[str]:
        return list(dict.fromkeys(column for model in self.models.values() for column in model.columns))

    @property
    def columns(self) -> list[str]:
        """Every column that the settings name."""
        named = [
            *self.outcome_columns,
            *(self.group, self.trials, self.row_count, self.subject, self.predictor, self.by),
            *(self.status, self.per_column, self.sd, self.order_by),
            self.visit.column if self.visit else None,
            *self.covariates,
            *self.cluster_columns,
            *self.where,
            *self.model_columns,
        ]
        return list(dict.fromkeys(name for name in named if name))
