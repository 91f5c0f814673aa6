"""From a fit's record to results that are ready to publish, for the workflow and the Python call alike."""

from collections.abc import Sequence
from datetime import date
from zipfile import BadZipFile

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.fingerprint import Fingerprint, Overlap
from bayesbrief.publish.history import Entry
from bayesbrief.report.words.wording import worded
from bayesbrief.results.analysis import Results
from bayesbrief.results.fit import FitRecord
from bayesbrief.stages.changes import as_first_run, is_same_run, with_changes
from bayesbrief.stages.compare import compare
from bayesbrief.stages.disclosure import disclosed, with_forwardable_findings
from bayesbrief.stages.judge_choice import judge_choice
from bayesbrief.stages.vanished_rows import check_vanished_rows


def assemble(
    name: str,
    fit: FitRecord,
    rows: Fingerprint,
    analysis: Analysis,
    show_values: bool,
    today: date,
    past: Sequence[Entry] = (),
) -> Results:
    """`past` holds the earlier runs, newest first."""
    fit = with_forwardable_findings(fit, show_values)
    published = next((entry for entry in past if entry.gave_verdict), None)
    cut = check_vanished_rows(fit, analysis, published.results, _overlap(rows, published)) if published else []
    judge = judge_choice if fit.contest else compare
    results = disclosed(judge(name, fit, analysis, today, cut), fit.binned, show_values)

    others = past[1:] if repeats_last_run(results, past) else past
    if previous := next((entry for entry in others if not entry.was_cut_short), None):
        return worded(with_changes(results, previous.results, _overlap(rows, previous)))
    return worded(as_first_run(results))


def repeats_last_run(results: Results, past: Sequence[Entry]) -> bool:
    return bool(past) and is_same_run(results, past[0].results)


def _overlap(rows: Fingerprint, entry: Entry) -> Overlap:
    try:
        earlier = Fingerprint.read(entry.rows)
    except (OSError, ValueError, EOFError, KeyError, BadZipFile) as error:
        raise entry.damage(entry.rows, error) from None
    return rows.overlap(earlier)
