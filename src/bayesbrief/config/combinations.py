"""Which keys of an analysis go together."""

from typing import TYPE_CHECKING

from bayesbrief.config.rope import parse_rope
from bayesbrief.config.user_model import check_models

if TYPE_CHECKING:
    from bayesbrief.config.analysis import Analysis, Kind

_KINDS_OF_KEY: dict[str, tuple[Kind | None, ...]] = {  # None: the kind may be left unset
    "event": ("binary", "time", None),
    "trials": ("binary", None),
    "levels": ("ordinal",),
    "at_least": ("ordinal",),
    "status": ("time",),
    "horizon": ("time",),
    "per": ("count", "continuous", "positive", "binary", None),
    "sd": ("continuous", None),
}
_IMPLIED_BY = {"ordinal": "levels", "time": "status"}
_CONFLICTS = {
    "per": {"trials", "group_columns", "before", "visit", "models", "sd", "per_subject"},
    "sd": {"group_columns", "subject", "before", "models"},
    "status": {"group_columns", "before", "visit", "trials"},
    "group_columns": {"group", "predictor", "target", "before", "visit", "trials", "models"},
    "predictor": {"target"},
    "target": {"group", "before", "visit", "covariates"},
    "before": {"visit", "trials"},
    "trials": {"event", "row_count"},
    "models": {"prior", "target", "before", "visit", "subject", "covariates", "cluster"},
}
_NEEDS = {
    "database": {"query"},
    "baseline": {"group", "group_columns"},
    "allocation": {"group", "group_columns"},
    "covariates": {"group", "group_columns", "predictor"},
    "visit": {"subject"},
    "cumulative": {"order_by"},
    "sd": {"row_count"},
    "per_subject": {"subject"},
    "difference": {"models"},
}


def check_combinations(analysis: Analysis) -> None:
    """Raises ValueError for the first problem, which pydantic passes on."""
    given = set(analysis.model_dump(exclude_defaults=True))
    _check_present(analysis, given)
    _check_pairs_of_keys(analysis, given)
    _check_own_models(analysis, given)
    _check_kind(analysis, given)
    _check_roles(analysis)


def _check_present(analysis: Analysis, given: set[str]) -> None:
    if not given & {"outcome", "group_columns"}:
        raise ValueError("`outcome` is missing. Set it to the column that holds the result")
    if not given & {"group", "group_columns", "predictor", "target", "before", "visit", "models"}:
        raise ValueError("there is nothing to compare. Set `group`, or else `predictor`, `before` or `target`")
    if isinstance(analysis.data, dict) and not (analysis.data and analysis.query):
        raise ValueError("`data` names tables, so it needs at least one, and a `query` that joins them")


def _check_pairs_of_keys(analysis: Analysis, given: set[str]) -> None:
    for key, others in _CONFLICTS.items():
        if key in given and (clash := given & others):
            raise ValueError(f"`{key}` cannot be combined with `{min(clash)}`. Remove one of them")
    for key, others in _NEEDS.items():
        if key in given and not given & others:
            raise ValueError(f"`{key}` needs {' or '.join(f'`{other}`' for other in sorted(others))}")
    if analysis.asks_no_worse and not (analysis.better and analysis.rope):
        asked = "role: guardrail" if analysis.role == "guardrail" else "goal: no_worse"
        raise ValueError(f"`{asked}` needs `better` and `rope`, which say what counts as harm")
    if analysis.cumulative and not given & {"trials", "row_count"}:
        raise ValueError("`cumulative` is for tables of counts, so it needs `trials` or `row_count`")
    if analysis.per and not (analysis.per_column or analysis.subject):
        raise ValueError("`per: rows` needs `subject`, the unit that was assigned to a group")
    if analysis.predictor and analysis.rope and parse_rope(analysis.rope).is_relative:
        raise ValueError("a slope has no baseline. Give `rope` in the outcome's units per unit of the predictor")


def _check_own_models(analysis: Analysis, given: set[str]) -> None:
    if not analysis.models:
        return
    if analysis.group and analysis.predictor:
        raise ValueError("with `models`, set `group` or `predictor`, and name the interaction in `difference`")
    if unused := set(analysis.categories) - set(analysis.model_columns):
        raise ValueError(f"`categories` has '{min(unused)}', which no formula in `models` uses")
    if analysis.difference and not given & {"group", "predictor"}:
        raise ValueError("`difference` needs `group` or `predictor`")
    check_models(analysis.models, analysis.outcome, analysis.trials)


def _check_kind(analysis: Analysis, given: set[str]) -> None:
    kind = analysis.stated_kind
    for key, kinds in _KINDS_OF_KEY.items():
        if key in given and kind not in kinds:
            wanted = " or ".join(each for each in kinds if each)
            found = f"but `kind` is {kind}" if kind else f"so it needs `{_IMPLIED_BY[wanted]}` or `kind: {wanted}`"
            raise ValueError(f"`{key}` is for {wanted} outcomes, {found}")
    if analysis.asks_for_percentile and (clash := given & {"per", "sd", "trials", "event", "models"}):
        raise ValueError(f"a percentile cannot be combined with `{min(clash)}`. Remove one of them")
    if analysis.focus and (kind in ("ordinal", "time") or (kind == "binary" and analysis.asks_for_percentile)):
        raise ValueError(f"`focus: {analysis.focus}` does not apply when `kind` is {kind}. Remove it")
    if analysis.models and kind == "time":
        raise ValueError(f"your own `models` cannot be used when `kind` is {kind}")


def _check_roles(analysis: Analysis) -> None:
    outcome = analysis.outcome
    single = [getattr(analysis, key) for key in ("predictor", "group", "before", "trials", "status", "per", "sd")]
    if outcome and outcome in (*single, *analysis.covariates):
        raise ValueError(f"column '{outcome}' is the outcome, so it cannot have another role too")
    for column in analysis.outermost_cluster_columns:
        if column in (outcome, analysis.group, analysis.predictor):
            raise ValueError(f"column '{column}' is part of what is compared, so it cannot be the `cluster` too")
