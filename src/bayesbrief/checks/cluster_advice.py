"""The clusters that the settings already name, and the setting that adds one more."""

import pandas as pd
from pydantic import JsonValue

from bayesbrief.checks.label_columns import Labels
from bayesbrief.checks.thresholds import TOLERABLE_INFLATION
from bayesbrief.config.alarm_codes import AlarmCode
from bayesbrief.config.analysis import Analysis, nested_columns
from bayesbrief.config.user_model import columns_in
from bayesbrief.data.codes import lies_within
from bayesbrief.data.observations import Observations
from bayesbrief.results.finding import Fact, Finding, Setting
from bayesbrief.sources.reading import Table


def given_clusters(sample: Observations, table: Table, analysis: Analysis) -> list[Labels]:
    """The outermost first: those that the built-in models allow for, or those after a bar in the analyst's formulas."""
    if sample.clusters is not None:
        codes = {name: pd.factorize(each)[0] for name, each in zip(sample.clustered_by, sample.clusters.T, strict=True)}
        return [Labels(name, sample, index, index.max() + 1) for name, index in codes.items()]
    formulas = [formula for model in analysis.models.values() if model.is_hierarchical for formula in model.formula]
    factors = [term.partition(")")[0] for formula in formulas for term in formula.split("|")[1:]]
    named = {column for factor in factors for column in columns_in(f"~{factor}")}
    return [Labels.read(sample, table, table.find(name, "models")) for name in analysis.model_columns if name in named]


def finding_about(labels: Labels, design_effect: float, given: list[Labels], analysis: Analysis) -> Finding:
    sample, column = labels.sample, labels.column
    code: AlarmCode = "repeated_identifier"
    if sample.splits_rows and labels.rows_by_group.max() == 1:
        code = "overdispersed"
    elif labels.crossing >= 0.5 and design_effect < 1:
        code = "unmarked_pairs"
    names_units = given or analysis.subject or analysis.cluster
    overrule: Setting = {"ignore": code} if names_units else {"independent_rows": True}
    if column is None:
        return Finding(code="overdispersed", effect="withhold", case="no_column", fixes=[overrule])

    is_about_effects = column in analysis.covariates or (labels.crossing >= 0.5 and design_effect > TOLERABLE_INFLATION)
    case = "effects" if is_about_effects and code == "repeated_identifier" else "levels"
    facts: dict[str, Fact] = {"column": column, "rows": float(labels.sizes.sum()), "units": labels.count}
    facts["design_effect"] = float(design_effect)
    if analysis.models:
        term = analysis.predictor or analysis.group if case == "effects" else None
        facts["term"] = f"({term or 1}|{column})"
        return Finding(code=code, effect="withhold", case=f"{case}_in_models", facts=facts, fixes=[overrule])
    fixes: list[Setting] = [{"cluster": with_cluster(labels, given, analysis)}, overrule]
    return Finding(code=code, effect="withhold", case=case, facts=facts, fixes=fixes)


def as_caution(finding: Finding) -> Finding:
    """For units that chance would make seem so alike too often to withhold on."""
    case = "doubt_in_models" if finding.case.endswith("_in_models") else "doubt"
    return finding.changed(code="repeated_identifier", effect="warn", case=case)


def with_cluster(labels: Labels, given: list[Labels], analysis: Analysis) -> JsonValue:
    """The new column goes around a cluster that lies within it, and otherwise beside the others."""
    column, entries = str(labels.column).replace("/", "//"), list(analysis.cluster)
    outermost = [nested_columns(entry)[0] for entry in entries]
    held = [each.column for each in given if each.column in outermost and lies_within(each.index, labels.index)]
    if held:
        position = outermost.index(str(held[0]))
        entries[position] = f"{column}/{entries[position]}"
    else:
        entries.append(column)
    return entries[0] if len(entries) == 1 else [*entries]
