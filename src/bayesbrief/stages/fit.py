"""Everything that needs the models: prepared data in, one record out that no wording or ROPE affects."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from itertools import chain
from platform import python_version

import xarray as xr

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.description import conventional_rope, describe_groups, dots, observed_levels
from bayesbrief.data.prepare import Prepared
from bayesbrief.data.sample import Sample
from bayesbrief.data.ties import is_mostly_zero
from bayesbrief.data.timeline import holds_dates
from bayesbrief.evidence import quantities
from bayesbrief.evidence.classical import classical_results
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.draws import draws_tree
from bayesbrief.evidence.model_table import model_table
from bayesbrief.evidence.one_sided import log_side_ratio
from bayesbrief.evidence.savage_dickey import nested_pairs
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.records import Record, plain
from bayesbrief.resources import NUMERICAL_LIBRARIES
from bayesbrief.robustness import assumptions
from bayesbrief.robustness.checks import fit_checks
from bayesbrief.robustness.influence import without_influential
from bayesbrief.robustness.refit import refit
from bayesbrief.robustness.subsets import by_segment, earlier_looks


@dataclass(frozen=True)
class Fitted:
    record: Record
    draws: xr.DataTree


def engine_for(analysis: Analysis) -> Engine:
    return Engine(analysis.seed, "always" if analysis.engine == "nuts" else "fallback")


def fit_analysis(prepared: Prepared, analysis: Analysis, finished: Mapping[str, Fit] | None = None) -> Fitted:
    sample, engine = prepared.sample, engine_for(analysis)
    if sample.group_count > 2:
        pairs = map(sample.against_baseline, range(1, sample.group_count))
        comparisons = [Comparison.fit(pair, analysis, engine) for pair in pairs]
        overall = _all_groups(sample, analysis, finished)
    else:
        comparisons = [overall := Comparison.fit(sample, analysis, engine, finished)]
    ensemble, estimating = overall.ensemble, overall.estimating
    defaults = [assumptions.under_default_priors(comparison, engine) for comparison in comparisons]
    alarms = chain(prepared.alarms, *map(assumptions.prior_alarms, comparisons, defaults))
    contrasts = [_contrast(comparison, engine) for comparison in comparisons]
    lead = max(range(len(contrasts)), key=lambda index: contrasts[index]["evidence"]["log_bf10"] or 0)

    record = {
        "kind": sample.kind,
        "design": sample.design,
        "inferred": prepared.inferred,
        "rows": prepared.rows,
        "groups": describe_groups(prepared.complete),
        "groups_as_modelled": describe_groups(sample),
        "dots": dots(sample),
        "alarms": [asdict(alarm) for alarm in dict.fromkeys(alarms)],
        **model_table(ensemble, analysis.criteria, engine),
        "log_bf_any": overall.log_bf10,
        "savage_dickey": list(nested_pairs(ensemble)),
        "classical": classical_results(prepared.complete, analysis),
        "levels": quantities.group_levels(estimating),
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
    return Fitted(plain(record), draws_tree(ensemble, estimating, labels, analysis.seed))


def _all_groups(sample: Sample, analysis: Analysis, finished: Mapping[str, Fit] | None) -> Comparison:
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
    prior_odds = sum(m.candidate.weight * m.candidate.has_difference for m in comparison.ensemble.members)
    return {
        "group": sample.labels[-1] if sample.design != "regression" else analysis.predictor,
        "baseline": sample.labels[0] if has_baseline else None if analysis.target is None else f"{analysis.target:g}",
        "estimand": comparison.estimand,
        "evidence": comparison.evidence(),
        "prior_p_difference": prior_odds / sum(m.candidate.weight for m in comparison.ensemble.members),
        "levels": observed_levels(sample, use_medians=comparison.estimand == "typical"),
        "has_true_zero": quantities.has_true_zero(comparison),
        "conventional_rope": conventional_rope(sample),
        "quantities": quantities.side_quantities(comparison),
        "log_side_ratio": analysis.hypothesis and log_side_ratio(comparison.alternative, analysis.hypothesis, engine),
        "non_zero_share": share,
    }


def _robustness(
    comparison: Comparison, default: Record | None, prepared: Prepared, lead: int, engine: Engine
) -> Record:
    analysis, table = comparison.analysis, prepared.table
    variants = [
        *assumptions.across_likelihoods(comparison),
        *([{"change": "default_priors", "evidence": default}] if default else []),
        *without_influential(comparison, table.locate, engine),
    ]
    complete = prepared.complete.against_baseline(lead + 1)
    if complete.weight.sum() > comparison.sample.weight.sum():
        choices = {name: getattr(comparison.sample, name) for name in ("step", "heavy_tails", "fits_count_models")}
        complete = replace(complete, **choices)
        if evidence := refit(complete, analysis, engine):
            variants.append({"change": "with_absurd_value", "evidence": evidence})
    order_is_dates = bool(analysis.order_by and holds_dates(table, analysis.order_by, orders_rows=True))
    return {
        "prior_widths": assumptions.across_prior_widths(comparison, engine),
        "variants": variants,
        "looks": earlier_looks(comparison, order_is_dates, engine),
        "segments": by_segment(comparison, prepared.segments, engine),
        "checks": fit_checks(comparison, engine),
    }
