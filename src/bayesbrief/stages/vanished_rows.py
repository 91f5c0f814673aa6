"""An export that was cut short, told from a rolling window or a new dataset."""

from bayesbrief.config.analysis import Analysis, Wording
from bayesbrief.data.fingerprint import Overlap
from bayesbrief.results.analysis import Results
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import FitRecord
from bayesbrief.stages.changes import changed_settings

MOST_GONE, FEWEST_NEW_PER_GONE = 0.2, 0.5
# Changing these explains no loss of rows.
KEEP_THE_ROWS = {
    *Wording.model_fields,
    *("ignore", "baseline", "by", "allocation", "independent_rows", "focus", "hypothesis", "prior"),
    *("difference", "criteria", "rounding", "engine", "seed", "query_timeout"),
}


def check_vanished_rows(fit: FitRecord, analysis: Analysis, published: Results, overlap: Overlap) -> list[Finding]:
    """`published` holds the last results that gave a verdict, and `overlap` compares with their rows."""
    is_explained = set(changed_settings(analysis.stated, published.stated_settings)) - KEEP_THE_ROWS
    if is_explained or fit.data.sha256 == published.data.sha256 or not is_cut(overlap):
        return []
    before, now = overlap.kept + overlap.removed, overlap.kept + overlap.added
    is_one_per_row = now == fit.rows.used  # a table of counts keeps its few rows whatever it loses
    if analysis.accept_rows == now or (is_one_per_row and analysis.accept_rows == fit.rows.read):
        return []
    finding = Finding(
        code="rows_vanished",
        effect="withhold",
        case="rows" if is_one_per_row else "observations",
        facts={"removed": overlap.removed, "before": before, "added": overlap.added, "since": published.produced},
        fixes=[{"accept_rows": now}],
    )
    return [finding]


def is_cut(overlap: Overlap) -> bool:
    """Tied rows match by chance, so a smaller dataset counts as new only when most of its rows match nothing."""
    is_new_dataset = not overlap.is_beyond_chance and overlap.added > overlap.kept
    has_lost_many = overlap.removed > MOST_GONE * (overlap.kept + overlap.removed)
    return has_lost_many and overlap.added < FEWEST_NEW_PER_GONE * overlap.removed and not is_new_dataset
