"""What changed since the last report, and why."""

from bayesbrief.config.strict import RawSettings
from bayesbrief.data.fingerprint import Overlap
from bayesbrief.data.inferred import Role, applying_keys, is_same_role
from bayesbrief.publish.private_settings import comparable_settings
from bayesbrief.results.analysis import Results
from bayesbrief.results.changes import Changes, RowChanges, TrendPoint
from bayesbrief.results.finding import Finding

MOST_TREND_POINTS = 24
MOSTLY_KEPT = 0.5
# Whoever changes one of these has asked for the outcome to be read another way.
OUTCOME_READ_BY = {"kind", "levels", "status", "per", "per_subject", "sd", "trials", "focus"}


def is_same_run(results: Results, other: Results) -> bool:
    """The same data, settings and carried prior, with the same verdicts."""
    return _identity(results) == _identity(other)


def as_first_run(results: Results) -> Results:
    return results if results.choice else results.changed(trend=[_trend_point(results)])


def with_changes(results: Results, previous: Results, overlap: Overlap) -> Results:
    settings = changed_settings(results.stated_settings, previous.stated_settings)
    data_changed = results.data.sha256 != previous.data.sha256
    has_same_rows = not data_changed or overlap.added == overlap.removed == 0
    vanished = _vanished(results, previous, settings, has_same_rows)
    # Rows of a group that vanished say nothing about whether the others were replaced.
    lost = sum(group.n for group in previous.groups if group.label in vanished)
    remains = overlap.is_beyond_chance or overlap.kept > MOSTLY_KEPT * (overlap.kept + overlap.removed - lost)
    is_cut = any(alarm.code == "rows_vanished" for alarm in results.raised)
    is_new = data_changed and not remains and not is_cut
    if is_new and len(vanished) == len(previous.groups):
        vanished = []  # another study altogether
    changes = Changes(
        since=previous.produced,
        data_changed=data_changed,
        is_new_dataset=is_new,
        rows=RowChanges(kept=overlap.kept, added=overlap.added, removed=overlap.removed),
        vanished_groups=vanished,
        settings=settings,
        prior_moved="prior" not in settings and results.data.carried_prior != previous.data.carried_prior,
        verdicts_before=previous.standings,
        verdict_moved=previous.standings != results.standings,
    )
    continues = not (is_new or results.choice or previous.choice) and _is_same_measure(results, previous)
    trend = [point for point in previous.trend if continues and point.sha256 != results.data.sha256]
    alarms = _switches(results, previous, settings, has_same_rows)
    alarms += [Finding(code="group_vanished", facts={"label": label}) for label in vanished]
    overruled = results.settings.ignore
    return results.changed(
        changes=changes,
        trend=[] if results.choice else [*trend, _trend_point(results)][-MOST_TREND_POINTS:],
        alarms=results.alarms + [alarm for alarm in alarms if alarm.code not in overruled],
        ignored=results.ignored + [alarm for alarm in alarms if alarm.code in overruled],
    )


def changed_settings(now: RawSettings, before: RawSettings) -> list[str]:
    now, before = comparable_settings(now), comparable_settings(before)
    return sorted(key for key in now.keys() | before.keys() if now.get(key) != before.get(key))


def _identity(results: Results) -> list[object]:
    settings = comparable_settings(results.stated_settings)
    return [results.data.sha256, settings, results.data.carried_prior, results.standings]


def _is_same_measure(results: Results, previous: Results) -> bool:
    return (
        _measure(results) == _measure(previous)
        and _keeps_role("outcome", results, previous)
        and _keeps_role("group", results, previous)
    )


def _measure(results: Results) -> list[object]:
    lead, inferred, stated = results.comparisons[results.lead], results.inferred, results.stated_settings
    return [
        (lead.group, lead.baseline, lead.estimand),
        (inferred.event, inferred.at_least, inferred.horizon),
        (results.layout.facts.get("percentile"), stated.get("per"), stated.get("per_subject")),
    ]


def _keeps_role(role: Role, results: Results, previous: Results) -> bool:
    return is_same_role(role, results.inferred.source, previous.inferred.source)


def _trend_point(results: Results) -> TrendPoint:
    lead = results.comparisons[results.lead]
    return TrendPoint(
        estimate=lead.estimate,
        hdi=lead.hdi,
        log_bf10=lead.log_bf10,
        verdict=lead.verdict,
        until=results.produced,
        n=results.rows.observations,
        sha256=results.data.sha256,
    )


def _switches(results: Results, previous: Results, changed: list[str], has_same_rows: bool) -> list[Finding]:
    alarms = []
    for key in applying_keys(previous.inferred, results.inferred.source):
        if key in changed or (key != "baseline" and OUTCOME_READ_BY.intersection(changed)):
            continue
        code = f"{key}_changed"
        was, now = getattr(previous.inferred, key), getattr(results.inferred, key)
        old, new = str(was or "none"), str(now or "none")
        if old.casefold() != new.casefold():
            fixes = [{key: now}] if now else []
            alarms.append(Finding(code=code, facts={"old": old, "new": new}, fixes=fixes))
        elif has_same_rows:
            alarms += [alarm for alarm in previous.raised if alarm.code == code]
    return alarms


def _vanished(results: Results, previous: Results, changed: list[str], has_same_rows: bool) -> list[str]:
    """Groups that lost their rows to the data, not to the settings. They stay listed until the rows change again."""
    is_chosen = {"group_columns", "where", "query"} & {*changed} or not _keeps_role("group", results, previous)
    if not results.layout.is_choice or is_chosen:
        return []
    expected = [group.label for group in previous.groups]
    if has_same_rows and previous.changes:
        expected += previous.changes.vanished_groups
    present = {group.label.casefold() for group in results.groups}
    return [label for label in expected if label.casefold() not in present]
