"""The basis of a plan, from a file of earlier data that is read and fitted as an analysis would be."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.errors import InputError
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.normal_theory import update
from bayesbrief.evidence.quantities import quoted_levels
from bayesbrief.families.level_variance import level_variance
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.planning.basis import Basis
from bayesbrief.report.words.findings import reason_to_withhold
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Weighed
from bayesbrief.sources.locate import find_files
from bayesbrief.sources.query.execute import execute
from bayesbrief.sources.query.request import Request
from bayesbrief.sources.reading import Table, read_table
from bayesbrief.sources.reading.column import Column
from bayesbrief.stages.prepare import Prepared, prepare

DEALT = "arm dealt for the plan"
"""The `group` of a pilot that compares nothing: its rows are dealt at random to two arms."""


@dataclass(frozen=True)
class Pilot:
    basis: Basis
    size: int
    arms: int
    per_day: float | None


def fit_pilot(analysis: Analysis) -> Pilot:
    is_dealt = analysis.group == DEALT
    # These describe the study to come, and not the pilot.
    unplanned = {"prior": Prior(), "allocation": {}, "baseline": None if is_dealt else analysis.baseline}
    prepared = _prepare(analysis.model_copy(update=unplanned))
    setup = prepared.setup
    comparison = Comparison.fit(setup.contrast(0), Engine(analysis.seed))
    days, size = prepared.recency.days_covered, prepared.rows.observations
    return Pilot(_basis(comparison, is_dealt), size, setup.sample.group_count, size / days if days else None)


def _prepare(analysis: Analysis) -> Prepared:
    if analysis.group == DEALT:
        prepared = prepare(_dealt(_read(analysis.model_copy(update={"group": None})), analysis), analysis)
        ignored = [*analysis.ignore, "drifting_mix"]  # any drift is the deal's, and the study will have its own arms
    else:
        prepared, ignored = prepare(_read(analysis), analysis), analysis.ignore
    for finding in prepared.findings:
        if finding.effect == "withhold" and finding.code not in ignored:
            raise _unfit(finding)
    return prepared


def _read(analysis: Analysis) -> Table:
    if analysis.query:
        return execute(Request.shared_by([analysis]), None).table(analysis.read, analysis.columns)
    files = find_files(str(analysis.data), latest_only=analysis.files == "latest")
    return read_table(files, analysis.read, analysis.columns)


def _dealt(table: Table, analysis: Analysis) -> Table:
    """The rows of a cluster, the outermost if they are nested, stay together; or else those of a subject."""
    key, column = ("cluster", analysis.cluster_columns[0]) if analysis.cluster else ("subject", analysis.subject)
    units = table.hashes(column, key) if column else np.arange(len(table))
    distinct, unit = np.unique(units, return_inverse=True)
    if len(distinct) < 2:
        raise InputError(
            "The pilot has only one row, subject or cluster. Give --rate, or --mean and --sd, in its place."
        )
    arms = np.random.default_rng(analysis.seed).permutation(len(distinct)) % 2
    labels = Column.from_arrow(pa.chunked_array([np.array(["half 1", "half 2"])[arms[unit]]]))
    return replace(table, cells=table.cells | {DEALT: labels})


def _basis(comparison: Comparison, is_dealt: bool) -> Basis:
    evidence, setup = comparison.evidence(), comparison.setup
    if isinstance(evidence, Finding):
        raise _unfit(evidence)
    assert evidence.main.prior
    quoted, variance, sizes = quoted_levels(comparison), level_variance(setup), setup.sample.sizes
    variances = variance(np.array([quoted.baseline, quoted.group])[: len(sizes)])
    if not variances.all():
        raise InputError("A group of the pilot has no events, or nothing else. Use a larger pilot, or give --rate.")
    error = _standard_error(evidence.main, is_shrunk=not comparison.is_direct)
    average = evidence.average if setup.options.focus is None and not comparison.is_about_average else None
    per_row = evidence.main.prior.standard_error / np.sqrt(np.sum(1 / sizes))
    return Basis(
        scale=setup.family.scale,
        baseline=(quoted.baseline + quoted.group) / 2 if is_dealt else quoted.baseline,
        dispersion=error**2 / np.sum(variances / sizes),
        variance=variance,
        prior=evidence.main.prior.changed(standard_error=per_row),
        has_arms=setup.sample.has_groups,
        average_ratio=_standard_error(average) / error if average else None,
    )


def _standard_error(weighed: Weighed, is_shrunk: bool = True) -> float:
    """The posterior's SD, less the narrowing that it owes to the prior."""
    posterior, prior = Posterior.from_stored(weighed.posterior), weighed.prior
    if not (prior and is_shrunk):
        return posterior.normal_sd
    z = np.array(posterior.median / posterior.normal_sd)
    return posterior.normal_sd / float(update(z, prior.shape, prior.default_width / prior.standard_error).sd)


def _unfit(finding: Finding) -> InputError:
    return InputError(f"No plan can rest on this pilot, as no verdict could. {reason_to_withhold(finding)}")
