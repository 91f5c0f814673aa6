"""Every check, in the order in which a report names what they find."""

import pandas as pd

from bayesbrief.checks.balance import check_allocation
from bayesbrief.checks.count_tables import refuse_means, refuse_unmarked_counts
from bayesbrief.checks.curvature import check_curvature
from bayesbrief.checks.dependence import check_dependence
from bayesbrief.checks.rows_per_subject import check_rows_per_subject
from bayesbrief.checks.running_totals import refuse_running_totals
from bayesbrief.checks.stray_groups import check_stray_groups
from bayesbrief.checks.suspect_values import check_values
from bayesbrief.checks.visits import check_pooled_visits
from bayesbrief.config.analysis import Analysis, percentile_of
from bayesbrief.data.observations import Observations
from bayesbrief.designs.arrange import Arranged
from bayesbrief.designs.link import Link
from bayesbrief.results.finding import Finding
from bayesbrief.sources.reading import Table

MANY_DROPPED = 0.2


def refuse_misread_table(table: Table, analysis: Analysis) -> None:
    """Tables whose rows are not what the settings take them for."""
    for refuse in (refuse_unmarked_counts, refuse_means, refuse_running_totals):
        refuse(table, analysis)


def check_rows(
    complete: Observations, kept_rows: pd.DataFrame | None, table: Table, analysis: Analysis, link: Link
) -> list[Finding]:
    """`kept_rows` is None where the file holds no single values."""
    suspect_values = [] if kept_rows is None else check_values(kept_rows, table, analysis)
    return [*check_dependence(complete, link, table, analysis), *suspect_values]


def check_layout(
    arranged: Arranged, complete: Observations, modelled: Observations, table: Table, analysis: Analysis
) -> list[Finding]:
    """`modelled` is `complete` less any absurd value."""
    return [
        *check_curvature(modelled, analysis),
        *_check_averaging(arranged, table, analysis),
        *check_stray_groups(complete, analysis),
        *check_allocation(complete, analysis),
        *_check_dropped(arranged),
    ]


def _check_averaging(arranged: Arranged, table: Table, analysis: Analysis) -> list[Finding]:
    if not arranged.is_averaged:
        return []
    visits = [] if analysis.visit else check_pooled_visits(arranged.frame, table, analysis)
    case = _how_combined(analysis)
    note = Finding(code="averaged_by_subject", effect="note", case=case, facts={"subject": str(analysis.subject)})
    return [*visits, *check_rows_per_subject(arranged, analysis), note]


def _how_combined(analysis: Analysis) -> str:
    if analysis.per_subject in ("sum", "max"):
        return analysis.per_subject
    if percentile_of(analysis.focus) and not analysis.per_subject:
        return "percentile"
    return "per" if analysis.per else ""


def _check_dropped(arranged: Arranged) -> list[Finding]:
    unusable = sum(n for (cause, _), n in arranged.dropped.items() if cause not in ("earlier_total", "zero_count"))
    share = unusable / (unusable + arranged.used)
    return [Finding(code="many_dropped", facts={"share": min(share, 0.99)})] if share >= MANY_DROPPED else []
