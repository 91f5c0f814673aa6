"""Everything that needs the models: prepared data in, one record out that no wording or ROPE affects."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from itertools import chain
from platform import python_version

import xarray as xr

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.alarm import Alarm
from bayesbrief.data.description import conventional_rope, describe_groups, dots, observed_levels
from bayesbrief.data.observations import Observations
from bayesbrief.data.timeline import holds_dates
from bayesbrief.evidence import quantities
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.draws import draws_tree
from bayesbrief.evidence.model_table import model_table
from bayesbrief.evidence.one_sided import log_side_ratio
from bayesbrief.evidence.savage_dickey import nested_pairs
from bayesbrief.families.continuous.classical import classical_results
from bayesbrief.families.continuous.ties import is_mostly_zero
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.models import competing_models
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.records import Record, plain
from bayesbrief.resources import NUMERICAL_LIBRARIES
from bayesbrief.robustness import assumptions
from bayesbrief.robustness.checks import fit_checks
from bayesbrief.robustness.influence import without_influential
from bayesbrief.robustness.refit import refit
from bayesbrief.robustness.residuals import Residuals, checked
from bayesbrief.robustness.subsets import by_segment, earlier_looks
from bayesbrief.stages.prepare import Prepared


@dataclass(frozen=True)
class Fitted:
    record: Record
    draws: xr.DataTree


def engine_for(analysis: Analysis) -> Engine:
    return Engine(analysis.seed, "always" if analysis.engine == "nuts" else "fallback")


def fit_analysis(prepared: Prepared, analysis: Analysis, finished: Mapping[str, Fit] | None = None) -> Fitted:
    sample, engine = prepared.sample, engine_for(analysis)
    is_many = sample.group_count > 2
    pairs = map(sample.against_baseline, range(1, max(sample.group_count, 2)))
    fits = [
        checked(Comparison.fit(pair, analysis, engine, None if is_many else finished), analysis.seed) for pair in pairs
    ]
    comparisons, residuals = [comparison for comparison, _ in fits], [each for _, each in fits]
    overall = checked(_all_groups(sample, analysis, finished), analysis.seed)[0] if is_many else comparisons[0]
    ensemble = overall.ensemble
    if sample.power != 1:  # the tables describe the models as they are
        ensemble = Ensemble.fit(competing_models(replace(sample, power=1), analysis), engine)
    defaults = [None if each.problem else assumptions.under_default_priors(each, engine) for each in comparisons]
    alarms = chain(prepared.alarms, *map(assumptions.prior_alarms, comparisons, defaults), _bend(residuals, analysis))
    contrasts = [_contrast(comparison, engine) for comparison in comparisons]
    lead = max(range(len(contrasts)), key=lambda index: _strength(contrasts[index]["evidence"]))
    is_sound = not overall.problem
    record = {
        "kind": sample.kind,
        "design": sample.design,
        "inferred": prepared.inferred,
        "rows": prepared.rows,
        "covariates": [{"name": each.name, "entered_as": each.form} for each in sample.adjusted],
        "groups": describe_groups(prepared.complete),
        "groups_as_modelled": describe_groups(sample),
        "dots": dots(sample),
        "alarms": [asdict(alarm) for alarm in dict.fromkeys(alarms)],
        "ignore": analysis.ignore,
        **model_table(ensemble, analysis.criteria, engine),
        "log_bf_any": overall.log_bf10 if is_sound else None,
        "savage_dickey": list(nested_pairs(ensemble)),
        "classical": classical_results(prepared.complete, analysis),
        "levels": quantities.group_levels(overall.estimating) if is_sound else [],
        "x_shown": ensemble.models.units.x_shown,
        "coefficients": quantities.coefficients(ensemble) if analysis.models else [],
        "grid": quantities.grid_masses(ensemble) if analysis.prior.grid else None,
        "contrasts": contrasts,
        "lead": lead,
        **_robustness(comparisons[lead], defaults[lead], prepared, lead, engine),
        "versions": {"python": python_version()}
        | {name: version(name) for name in ("bayesbrief", *NUMERICAL_LIBRARIES)},
    }
    labels = ["target", *sample.labels] if sample.design == "one_sample" else list(sample.labels)
    draws = draws_tree(ensemble, overall.estimating, labels, analysis.seed) if is_sound else xr.DataTree()
    return Fitted(plain(record), draws)


def _strength(evidence: Record) -> tuple[bool, float]:
    return not evidence["problem"], evidence["log_bf10"] or 0


def _bend(residuals: list[Residuals], analysis: Analysis) -> list[Alarm]:
    message = (
        f"The results follow a curve in '{analysis.predictor}' that the line does not. The slope is only an average "
        "over the whole range: it is steeper in some parts and flatter in others."
    )
    return [Alarm("bent_line", message)] if any(each.bends for each in residuals) else []


def _all_groups(sample: Observations, analysis: Analysis, finished: Mapping[str, Fit] | None) -> Comparison:
    """The test of any difference at all, about which an informed prior on one difference says nothing."""
    prior = analysis.prior.model_copy(update={"effect_centre": None, "effect_width": None})
    return Comparison.fit(sample, analysis.model_copy(update={"prior": prior}), engine_for(analysis), finished)


def _contrast(comparison: Comparison, engine: Engine) -> Record:
    sample, analysis = comparison.sample, comparison.analysis
    share = None
    if sample.kind != "binary" and is_mostly_zero(sample) and sample.design == "groups":
        flags = replace(sample, kind="binary", y=(sample.y != 0).astype(float))
        share = refit(flags, Analysis(data=analysis.data, outcome="non-zero", group="group"), engine)
    has_baseline = sample.design in ("groups", "paired")
    candidates = comparison.ensemble.models.candidates
    return {
        "group": sample.labels[-1] if sample.design != "regression" else analysis.predictor,
        "baseline": sample.labels[0] if has_baseline else None if analysis.target is None else f"{analysis.target:g}",
        "estimand": comparison.estimand,
        "evidence": comparison.evidence(),
        "prior_p_difference": sum(c.weight for c in candidates if c.has_difference) / sum(c.weight for c in candidates),
        "levels": _levels(comparison),
        "has_true_zero": quantities.has_true_zero(comparison),
        "conventional_rope": conventional_rope(sample),
        "quantities": {} if comparison.problem else quantities.side_quantities(comparison),
        "log_side_ratio": log_side_ratio(comparison.alternative, analysis.hypothesis, engine)
        if analysis.hypothesis and not comparison.problem
        else None,
        "non_zero_share": share,
    }


def _levels(comparison: Comparison) -> Record:
    """An adjusted difference is quoted against the baseline's adjusted level, since it can exceed the observed one."""
    sample = comparison.sample
    levels = observed_levels(sample, use_medians=comparison.estimand == "typical") | {"is_adjusted": False}
    has_further_columns = sample.covariates is not None or (sample.frame is not None and sample.frame.size > 0)
    if comparison.problem or sample.design != "groups" or not has_further_columns:
        return levels
    units = comparison.estimating.models.units
    first, second = (comparison.estimating.posterior(lambda q, i=i: units.levels(q)[:, i]).median for i in (0, 1))  # type: ignore[misc]
    return levels | {"baseline": first, "group": second, "is_adjusted": True}


def _robustness(
    comparison: Comparison, default: Record | None, prepared: Prepared, lead: int, engine: Engine
) -> Record:
    analysis, table = comparison.analysis, prepared.table
    if comparison.problem:
        return {"prior_widths": [], "variants": [], "looks": [], "segments": [], "checks": None}
    variants = [
        *assumptions.across_likelihoods(comparison),
        *([{"change": "default_priors", "evidence": default}] if default else []),
        *without_influential(comparison, table.locate, engine),
    ]
    complete = prepared.complete.against_baseline(lead + 1)
    if complete.weight.sum() > comparison.sample.weight.sum():
        choices = {
            name: getattr(comparison.sample, name) for name in ("step", "heavy_tails", "fits_count_models", "power")
        }
        complete = replace(complete, **choices)
        if evidence := refit(complete, analysis, engine):
            variants.append({"change": "with_absurd_value", "evidence": evidence})
    order_is_dates = bool(analysis.order_by and holds_dates(table, analysis.order_by, orders_rows=True))
    return {
        "prior_widths": _sound(assumptions.across_prior_widths(comparison, engine)),
        "variants": _sound(variants),
        "looks": earlier_looks(comparison, prepared, lead, order_is_dates, engine),
        "segments": by_segment(comparison, prepared.segments, engine),
        "checks": fit_checks(comparison, engine),
    }


def _sound(entries: list[Record]) -> list[Record]:
    return [entry for entry in entries if not entry["evidence"]["problem"]]
