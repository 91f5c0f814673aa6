"""Everything that needs the models: prepared data in, one record out."""

from collections.abc import Mapping
from dataclasses import dataclass

import xarray as xr

from bayesbrief import progress
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.tally import Tally, robust_sd
from bayesbrief.decision.featured import featured
from bayesbrief.evidence import quantities
from bayesbrief.evidence.cap import capped
from bayesbrief.evidence.cluster_variation import cluster_notes
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.draws import draws_tree
from bayesbrief.evidence.model_table import model_table
from bayesbrief.evidence.one_sided import log_side_ratio
from bayesbrief.evidence.savage_dickey import nested_pairs
from bayesbrief.families import non_zero_share
from bayesbrief.families.family import Setup
from bayesbrief.families.own import is_model_choice
from bayesbrief.families.percentile.tail import suspect_tail
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.fit import Fit
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.resources import library_versions
from bayesbrief.results.data import CovariateEntry, DataSource
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Contrast, Evidence, FitRecord, Layout
from bayesbrief.robustness.assumptions import prior_findings, under_default_priors
from bayesbrief.robustness.refit import refit
from bayesbrief.robustness.residuals import Residuals, checked
from bayesbrief.robustness.segments import by_segment
from bayesbrief.stages.prepare import Prepared
from bayesbrief.stages.robustness import check_robustness


@dataclass(frozen=True)
class Fitted:
    record: FitRecord
    draws: xr.DataTree


def engine_for(analysis: Analysis) -> Engine:
    return Engine(analysis.seed, "always" if analysis.engine == "nuts" else "fallback")


def fit_analysis(
    prepared: Prepared, data: DataSource, analysis: Analysis, finished: Mapping[str, Fit] | None = None
) -> Fitted:
    """`finished` holds the fits, to all the rows, that had jobs of their own."""
    setup, sample, engine = prepared.setup, prepared.setup.sample, engine_for(analysis)
    if is_model_choice(analysis):
        from bayesbrief.stages.fit_choice import fit_choice  # it imports Bambi

        return Fitted(*fit_choice(prepared, data, analysis, _layout(setup, analysis), engine, finished))
    parts = setup.contrasts()
    is_single = len(parts) == 1
    fits = [
        checked(
            Comparison.fit(part, engine, finished)
            if is_single
            else Comparison.fit(part, engine.for_one_of(len(parts))),
            engine.seed,
        )
        for part in progress.counted(parts, "comparison")
    ]
    comparisons = [comparison for comparison, _ in fits]
    overall = comparisons[0] if is_single else _all_groups(setup, engine, finished)
    # The tables describe the models as they are, not tempered.
    ensemble = overall.ensemble if setup.choice.power == 1 else Ensemble.fit(setup.choosing(power=1).models(), engine)
    weighed = capped(ensemble, overall.setup.options.prior).ensemble
    table, is_sound = model_table(weighed, analysis.criteria, engine), not overall.problem
    log_bf_any = overall.log_bf10 if is_sound else None

    defaults = [under_default_priors(comparison, engine) for comparison in comparisons]
    shown = [each for each in fit_findings(fits, defaults, analysis, engine) if each not in prepared.findings]
    findings = [*prepared.findings, *shown, *cluster_notes(overall)]
    # A value that is absurd for the typical case still belongs to the tail.
    tails = [suspect_tail(part) for part in setup.on(prepared.complete).contrasts()]
    contrasts = [
        _contrast(comparison, default, tail, analysis, engine)
        for comparison, default, tail in zip(comparisons, defaults, tails, strict=True)
    ]
    tested = featured(contrasts, setup.family.scale, analysis)

    x_shown, likelihoods = ensemble.models.units.x_shown, {each.likelihood for each in ensemble.models.candidates}
    dots, binned, chart = setup.pictured()
    record = FitRecord(
        kind=setup.family.name,
        design=setup.design.name,
        layout=_layout(setup, analysis),
        inferred=prepared.inferred,
        data=data,
        rows=prepared.rows,
        covariates=[CovariateEntry(name=each.name, entered_as=each.form) for each in sample.adjusted],
        groups=setup.family.summaries(setup.on(prepared.complete)),
        groups_as_modelled=setup.family.summaries(setup),
        dots=dots,
        binned=binned,
        chart=chart,
        findings=findings,
        ignore=analysis.ignore,
        models=table.rows,
        inclusion=table.inclusion,
        loo_gain=table.loo_gain,
        log_bf_any=log_bf_any,
        rests_on_averages=is_sound
        and overall.is_about_average
        and log_bf_any != table.inclusion.difference
        and likelihoods != {"normal"},
        savage_dickey=list(nested_pairs(weighed)),
        classical=setup.on(prepared.complete).classical(),
        levels=quantities.group_levels(overall.estimate, setup.design) if is_sound else [],
        x_shown=None if x_shown is None else x_shown.tolist(),
        coefficients=quantities.coefficients(ensemble),
        grid=quantities.grid_masses(ensemble) if analysis.prior.grid else None,
        contrasts=contrasts,
        other_segments={
            index: by_segment(each, prepared.segments, engine).segments
            for index, each in enumerate(comparisons)
            if analysis.by and index != tested and not each.problem
        },
        robustness=check_robustness(tested, comparisons[tested], defaults[tested], prepared, analysis, engine),
        versions=library_versions(),
    )
    if not is_sound:
        return Fitted(record, xr.DataTree())
    return Fitted(record, draws_tree(ensemble, overall, setup.design.level_names(sample), analysis.seed))


def fit_findings(
    fits: list[tuple[Comparison, Residuals]], defaults: list[Evidence | None], analysis: Analysis, engine: Engine
) -> list[Finding]:
    """What the contrasts' fits show. `defaults` holds the evidence of each without the analyst's priors."""
    findings: list[Finding] = []
    for (comparison, _), default in zip(fits, defaults, strict=True):
        about_prior = prior_findings(comparison, default, str(analysis.group or analysis.predictor), engine)
        shown = [] if comparison.problem else comparison.setup.family.findings(comparison.setup, comparison.ensemble)
        findings += [each for each in (*about_prior, *shown) if each not in findings]
    if any(residuals.bends for _, residuals in fits):
        findings.append(Finding(code="bent_line", facts={"column": str(analysis.predictor)}))
    return findings


def _all_groups(setup: Setup, engine: Engine, finished: Mapping[str, Fit] | None) -> Comparison:
    """The test of any difference at all, about which an informed prior on one difference says nothing."""
    prior = setup.options.prior.model_copy(update={"effect_centre": None, "effect_width": None})
    return checked(Comparison.fit(setup.with_prior(prior), engine, finished), engine.seed)[0]


def _layout(setup: Setup, analysis: Analysis) -> Layout:
    design, family = setup.design, setup.family
    return Layout(
        relation=design.relation,
        is_choice=design.is_choice(analysis),
        scale=family.scale,
        link=family.link.name,
        picture=design.picture or family.picture,
        voice=family.voice,
        facts=family.facts(setup),
    )


def _contrast(
    comparison: Comparison, default: Evidence | None, tail: Setup | None, analysis: Analysis, engine: Engine
) -> Contrast:
    setup, sample, candidates = comparison.setup, comparison.setup.sample, comparison.ensemble.models.candidates
    group, baseline = setup.design.sides(sample, analysis)
    weight_of_difference = sum(each.weight for each in candidates if each.has_difference)
    x_spread = 1 if sample.x is None else robust_sd([Tally.of(sample.x, sample.weight)])
    levels, any_amount = quantities.quoted_levels(comparison), non_zero_share(setup)
    hypothesis = None if comparison.problem else analysis.hypothesis
    evidence = comparison.evidence()
    if default and isinstance(evidence, Evidence):  # the analyst's prior may be too narrow to divide out
        evidence = evidence.changed(flat_prior=default.flat_prior)
    ratio = None if comparison.problem else setup.family.ratio(setup, comparison.estimating)
    return Contrast(
        group=group,
        baseline=baseline,
        estimand=comparison.estimand.key,
        evidence=evidence,
        prior_p_difference=weight_of_difference / sum(each.weight for each in candidates),
        levels=levels,
        has_percentage=setup.family.has_true_zero(setup) and levels.baseline > 0 and sample.x is None,
        conventional_rope=setup.family.conventional_size(setup) / x_spread,
        quantities={} if comparison.problem else quantities.side_quantities(comparison),
        log_side_ratio=log_side_ratio(comparison.alternative, hypothesis, engine) if hypothesis else None,
        non_zero_share=refit(any_amount, engine) if any_amount else None,
        ratio=ratio and ratio.changed(name=setup.design.ratio_name(ratio.name)),
        tail=refit(tail, engine) if tail else None,
    )
