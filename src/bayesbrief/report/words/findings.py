"""A whole sentence for each finding, by its code and case."""

import json
from string import Formatter
from typing import Any

import yaml

from bayesbrief.report.kinds import voices
from bayesbrief.report.sentences.clusters import CLUSTER_NOTES
from bayesbrief.report.words.nouns import noun, plural
from bayesbrief.results.data import Dropped
from bayesbrief.results.finding import Finding

# In a sentence, {fixes[0]} is the finding's first fix as a setting. `_Values` has the formats after a colon.
_OVERRULE_UNITS = "If '{column}' names kinds of case, not units that were sampled, set "
_ALIKE = "{rows:,.0f} rows come from only {units:,} values of '{column}', so they are not independent."
_MAY_BE_ALIKE = "Rows with the same '{column}' seem alike, which would change how sure the answer is."
_EFFECTS_VARY = (
    "The effect varies from one '{column}' to another more than chance allows, so counting every row as independent "
    "overstates the evidence."
)
_OVERDISPERSED = (
    "The rate varies from row to row far more than chance allows, so adding the rows up overstates the evidence."
)
_COMPARE_LIKE_WITH_LIKE = (
    "Set {fixes[0]} to compare like with like; but if '{column}' is itself a result of what is compared, set "
    "{fixes[1]}."
)
_LEFT_OUT = "It is left out of the answer; check it."
_ABOUT_THE_AVERAGE = "They are left out, and the answer is about the average."
_NO_PRIOR_ON_THE_RATIO = "so a `prior` on their ratio cannot be used. Remove it, or set {fixes[0]}."
_CLASH = (
    "What the analyst expected beforehand clashes with these data, and would give an answer that the data rule out."
)
_FAR_OFF = "'{column}' lies far from its other values in {rows:,} of the rows, which would steer the answer:"


def _advised(**sentences: str) -> dict[str, str]:
    """Each case with the setting that allows for a cluster, and again with the term that does so in own models."""
    setting, term = "Set {fixes[0]}. " + _OVERRULE_UNITS + "{fixes[1]}.", "Add `{term}` to the formulas of `models`. "
    built_in = {case: f"{sentence} {setting}" for case, sentence in sentences.items()}
    own = {f"{case}_in_models": f"{text} {term}{_OVERRULE_UNITS}{{fixes[0]}}." for case, text in sentences.items()}
    return built_in | own


SENTENCES: dict[str, dict[str, str]] = {
    "absurd_value": {
        "lone_value": "{row:cap} holds {value:,.10g}, over ten times further from the middle than any other value. "
        + _LEFT_OUT,
        "lone_change": "{row:cap} holds a change of {value:,.10g}, over ten times further from the middle than "
        "any other "
        "value. " + _LEFT_OUT,
        "few_value": "{row:cap} holds {value:,.10g}, over {factor:,} times further from the middle than any ordinary "
        "value. " + _LEFT_OUT,
        "few_change": "{row:cap} holds a change of {value:,.10g}, over {factor:,} times further from the middle "
        "than any "
        "ordinary value. " + _LEFT_OUT,
    },
    "allocation": {
        "": "The split between {labels:slashes} is {found:percentages}, too far from the planned {planned:percentages} "
        "to be chance. Rows may have been lost or misassigned, which can bias the answer. Find the cause, or correct "
        "`allocation`; if the cause is harmless, set {fixes[0]}."
    },
    "at_least_changed": {
        "": "The answer from which the share is counted changed from {old} to {new}, because the data did. Set "
        "`at_least` to fix it."
    },
    **CLUSTER_NOTES,
    "averaged_by_subject": {
        "": "Rows with the same {subject} are averaged first, so that each counts once.",
        "sum": "Rows with the same {subject} are added up first, so the answer is about the total for each {subject}.",
        "max": "Of the rows with the same {subject}, only the highest value counts.",
        "per": "Every row counts in the totals, but rows with the same {subject} are added up first, since they are "
        "not independent.",
        "percentile": "Every row counts in the percentile, but rows with the same {subject} are not taken as "
        "independent.",
    },
    "baseline_changed": {
        "": "The baseline group changed from {old} to {new}, because the data did. Set `baseline` to fix it."
    },
    "bent_line": {
        "": "The results follow a curve in '{column}' that the line does not. The slope is only an average over the "
        "whole range: it is steeper in some parts and flatter in others."
    },
    "constant_group": {
        "": "Every value in '{label}' is {value:g}. Check that this is real; if it is a fixed standard and not a "
        "measurement, compare the other group with it by setting `target`."
    },
    "cross_check": {
        "all_groups": "The test of all groups at once failed its checks, so the chances of being best are left out.",
        "savage_dickey": "Two ways of weighing the evidence disagree. Have a statistician read the appendix.",
    },
    "curved_link": {
        "": "The results go one way and then the other as '{column}' rises, which no straight line describes. Use "
        "`where` to look at each side of the turn."
    },
    "drifting_mix": {
        "no_overlap": "The groups never share a value of '{column}', so anything else that changes with it counts too.",
        "harmless": "The mix of groups changes with '{column}', though allowing for that barely moves the difference.",
        "difference": "The mix of groups changes with '{column}', and so does the outcome, which distorts the "
        "difference. " + _COMPARE_LIKE_WITH_LIKE,
        "unclear": "What is compared changes with '{column}', and allowing for that moves the answer, though that "
        "could be chance. " + _COMPARE_LIKE_WITH_LIKE,
        "slope": "The predictor changes with '{column}', and so does the outcome, which distorts the slope. "
        + _COMPARE_LIKE_WITH_LIKE,
    },
    "duplicated_rows": {
        "": "About {copies:,} rows, starting at {row}, repeat earlier rows exactly, as if data were added "
        "twice. Remove "
        "the copies, or set {fixes[0]} if they are real."
    },
    "event_changed": {
        "": "The value counted as the event changed from {old} to {new}, because the data did. Set `event` to fix it."
    },
    "failed_fit": {
        "pareto_k": "importance weights are unstable (Pareto k {value:number.2f})",
        "not_finite": "the marginal likelihood is not finite",
        "effective_draws": "only {value:number.0f} draws are effective",
        "r_hat": "the chains disagree (R-hat {value:number.2f})",
        "divergences": "{value:number.0f} transitions diverged",
        "too_many_parameters": "there are too many parameters",
        "collapsed": "the posterior has collapsed onto a point or a line",
    },
    "far_off_values": {
        "": _FAR_OFF
        + " {row} holds {example:,.10g}. Correct such values or set {fixes[0]}. If they are real, set that "
        "limit to {furthest:.15g}."
    },
    "group_vanished": {"": "The group '{label}' was in an earlier report but is missing from these data."},
    "horizon_changed": {
        "": "The length of time looked at changed from {old} to {new}, because the data did. Set `horizon` to fix it."
    },
    "huge_effect": {"": "The effect is far larger than the default assumptions expect, so wider ones give its size."},
    "informed_prior": {"": "The answer draws on earlier knowledge as well as on these data."},
    "kind_changed": {
        "": "The type of outcome changed from {old} to {new}, because the data did. Set `kind` to fix it."
    },
    "many_dropped": {
        "": "{share:.0%} of the data could not be used. The answer holds only for cases like those that remain."
    },
    "misfit": {"": "the levels that the models predict are far from those observed"},
    "missing_code": {
        "": "The value {value} in '{column}', first in {row}, looks like a code for missing. Blank those cells or set "
        "{fixes[0]}. If it is real, set {fixes[1]}.",
        "group_columns": "The value {value} in '{column}', first in {row}, looks like a code for missing. Replace it "
        "with NA in every group's column; leaving out its rows would lose the other groups' values. If it is real, "
        "set {fixes[0]}.",
    },
    "mostly_zero": {
        "": "Most values are zero, so a typical value says little. The answer is about the average, the models that "
        "allow for outliers are left out, and the share of non-zero values is given too."
    },
    "no_null_model": {
        "": "Every one of the models assumes a difference, so none can speak against it. Add a model without one, such "
        "as `y ~ 1`."
    },
    "no_typical_case": {
        "lopsided": "The values are so lopsided that the middle value and the bulk of the data point opposite ways, so "
        "no case is typical. Set {fixes[0]}.",
        "clusters": "The values fall into separate clusters, and chance decides which one a group's middle lies in, so "
        "no case is typical. Set {fixes[0]}.",
    },
    "old_data": {
        "": "The data are {age} days old; the limit is {limit}. Check that new data still arrive.",
        "unknown": "The age of the data is unknown. {problem}",
    },
    "overdispersed": _advised(levels=_OVERDISPERSED)
    | {
        "no_column": _OVERDISPERSED + " Add a column that numbers the rows and set it as `cluster`. If the rows really "
        "are unrelated, set {fixes[0]}."
    },
    "partial_difference": {
        "": "This is the difference in one kind of case only: where the columns that interact with {column} are zero "
        "or at their first level. It may differ in others."
    },
    "pooled_visits": {
        "": "Each '{subject}' has rows for several values of '{column}', and the groups differ more at one than at the "
        "other, as before and after do. Set `visit: {{column: {column}, before: ..., after: ...}}`, or keep one visit "
        "with `where`. To average them, set {fixes[0]}.",
        "labels": "Each '{subject}' has rows for several values of '{column}', which look like before and after. Set "
        "`visit: {{column: {column}, before: ..., after: ...}}`, or keep one visit with `where`. To average them, set "
        "{fixes[0]}.",
    },
    "prior_conflict": {
        "prior": _CLASH + " Check the units and direction of `prior`, and allow a wider range.",
        "models": _CLASH + " Check the units and direction of the `priors` in `models`, and allow a wider range.",
    },
    "repeated_identifier": _advised(levels=_ALIKE, effects=_EFFECTS_VARY)
    | {
        "harmless": "{repeats:,.0f} rows repeat an earlier '{column}', but are too few or unlike to sway the answer.",
        "doubt": _MAY_BE_ALIKE + " Set {fixes[0]} to allow for that.",
        "doubt_in_models": _MAY_BE_ALIKE + " Add `{term}` to the formulas of `models` to allow for that.",
    },
    "rounding_changed": {
        "": "The step that values count as rounded to changed from {old} to {new}, because the data did. Set "
        "`rounding` to fix it."
    },
    "rows_per_subject": {
        "unequal_rows": "One group has clearly more rows for each '{subject}', so which group is ahead depends on how "
        "rows are combined. Set {fixes[0]} for the total of each, {fixes[1]} for the average of each, or {fixes[2]} "
        "for the average row.",
        "unequal_weight": "Which group is ahead depends on whether each '{subject}' counts once or each row does. Set "
        "{fixes[0]} for the average row, {fixes[1]} for the total of each '{subject}', or {fixes[2]} for the average "
        "of each.",
        "in_columns": "Which group is ahead depends on how the rows of each '{subject}' are combined. Set {fixes[0]} "
        "for the total of each, or {fixes[1]} for the average of each.",
    },
    "rows_vanished": {
        "rows": "{removed:,} of the {before:,} rows behind the report of {since} are gone, and {added:,} are new, so "
        "the export may be cut short. Restore them or, if the data are right, set {fixes[0]}.",
        "observations": "{removed:,} of the {before:,} observations behind the report of {since} are gone, and "
        "{added:,} are new, so the export may be cut short. Restore them or, if the data are right, set {fixes[0]}.",
    },
    "skewed": {"": "The values are lopsided, so the range for the typical case has been widened to allow for that."},
    "stray_group": {
        "": "The group '{label}', with {rows:,.0f} of the rows, may stand for a missing value. If so, set "
        "{fixes[0]}. If "
        "it is a real group, name it, as with {fixes[1]}."
    },
    "tie_spike": {
        "collapses": "Most of a group sits on one value, where the t model '{model}' collapses. Remove it, or use the "
        "built-in models, which allow for rounding.",
        "could_collapse": "Many values are tied. A model that allows for outliers could pile all its weight on one of "
        "them; the results describe its ordinary fit, as the textbooks' do.",
    },
    "tied_values": {
        "pile": "Many values are exactly {value:g}, which would mislead the models that allow for outliers. "
        + _ABOUT_THE_AVERAGE,
        "same_change": "Many values changed by exactly the same amount, which would mislead the models that allow for "
        "outliers. " + _ABOUT_THE_AVERAGE,
        "end_of_scale": "Many values sit at {value:g}, the end of the scale, which would mislead the models that allow "
        "for outliers. " + _ABOUT_THE_AVERAGE,
    },
    "uneven_counts": {
        "overdispersed": "The counts vary more than the usual models of counts allow, so the answer comes from models "
        "of their plain averages.",
        "underdispersed": "The counts vary less than the usual models of counts allow, so the answer comes from models "
        "of their plain averages.",
        "missed_totals": "The usual models of counts do not reproduce the averages seen, so the answer comes from "
        "models of their plain averages.",
        "overdispersed_with_prior": "The counts vary more than the usual models of counts allow, "
        + _NO_PRIOR_ON_THE_RATIO,
        "underdispersed_with_prior": "The counts vary less than the usual models of counts allow, "
        + _NO_PRIOR_ON_THE_RATIO,
        "missed_totals_with_prior": "The usual models of counts do not reproduce the averages seen, "
        + _NO_PRIOR_ON_THE_RATIO,
    },
    "uneven_spread": {
        "": "The results scatter more towards the ends of the line, so the range has been widened to allow for that."
    },
    "unmarked_pairs": _advised(levels="The same '{column}' appears in more than one group."),
}
# For the findings that quote single observations, when `show_values` is false.
WITHOUT_VALUES: dict[str, dict[str, str]] = {
    "absurd_value": {
        "lone_value": "{row:cap} holds a value over ten times further from the middle than any other value. "
        + _LEFT_OUT,
        "lone_change": "{row:cap} holds a change over ten times further from the middle than any other value. "
        + _LEFT_OUT,
        "few_value": "{row:cap} holds a value over {factor:,} times further from the middle than any ordinary value. "
        + _LEFT_OUT,
        "few_change": "{row:cap} holds a change over {factor:,} times further from the middle than any ordinary value. "
        + _LEFT_OUT,
    },
    "far_off_values": {
        "": _FAR_OFF
        + " {row} holds one. Correct such values or set {fixes[0]}. If they are real, set that limit to the "
        "furthest of them."
    },
}
# A failed calculation's {problem} is a clause, since the table of models shows it too.
FAILED_CALCULATIONS = ("failed_fit", "misfit")
FAILED_IN_MODEL = (
    "The calculation failed its checks: in the model {model}, {problem}. Look in the data for separate clusters or "
    "many tied values."
)
FAILED = (
    "The calculation failed its checks: {problem}. Check the priors, and whether a skewed column should enter by its "
    "logarithm."
)
DROP_REASONS = {
    "filter": "left out by the filter",
    "missing": "no value for {column}",
    "zero_count": "{column} is 0",
    "several_groups": "the same {column} is in more than one group",
    "other_visit": "another visit",
    "no_pair": "{column} has no pair",
    "earlier_total": "an earlier running total",
    "absurd": "an absurd value",
}


def message(finding: Finding) -> str:
    has_hidden_values = finding.code in WITHOUT_VALUES and not finding.observed
    catalogues = (WITHOUT_VALUES,) if has_hidden_values else (SENTENCES, *(each.findings for each in voices().values()))
    sentence = next(
        each[finding.code][finding.case] for each in catalogues if finding.case in each.get(finding.code, ())
    )
    fixes = [f"`{_in_yaml(fix)[1:-1]}`" for fix in finding.fixes]
    return _Values().format(sentence, **finding.facts, **finding.observed, fixes=fixes)


def reason_to_withhold(finding: Finding) -> str:
    if finding.code not in FAILED_CALCULATIONS:
        return message(finding)
    sentence = FAILED_IN_MODEL if "model" in finding.facts else FAILED
    return sentence.format(model=finding.facts.get("model"), problem=message(finding))


def drop_reason(dropped: Dropped) -> str:
    return DROP_REASONS[dropped.cause].format(column=dropped.column) if dropped.cause else dropped.reason


class _Values(Formatter):
    def format_field(self, value: Any, spec: str) -> str:
        if spec == "cap":
            return value[0].upper() + value[1:]
        if spec in ("noun", "plural"):
            return noun(value) if spec == "noun" else plural(value)
        if spec == "slashes":
            return " / ".join(value)
        if spec == "percentages":
            return " / ".join(f"{share:.1%}" for share in value)
        if spec.startswith("number"):  # stored as text
            return format(float(value), spec.removeprefix("number"))
        return format(value, spec)


def _in_yaml(value: Any) -> str:
    """On one line, with quotes only where the config would misread the bare text."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_in_yaml(key)}: {_in_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_in_yaml, value)) + "]"
    if isinstance(value, bool):
        return json.dumps(value)
    if not isinstance(value, str):
        return f"{value:.10g}"
    return value if _reads_back(value) else "'" + value.replace("'", "''") + "'"


def _reads_back(text: str) -> bool:
    try:
        return text.lower() not in ("null", "~") and yaml.load(f"[{text}]", yaml.BaseLoader) == [text]
    except yaml.YAMLError:
        return False
