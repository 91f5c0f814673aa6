"""From the results of each outcome to one decision, for the workflow and the Python call alike."""

from collections.abc import Mapping, Sequence
from datetime import date

from bayesbrief.config.experiment import Experiment, Outcome
from bayesbrief.decision.experiment import Analysed, Member, decide_arms
from bayesbrief.publish.private_settings import comparable_settings
from bayesbrief.report.words.experiment import worded_experiment
from bayesbrief.results.analysis import Results
from bayesbrief.results.experiment import (
    DecisionChanges,
    ExperimentResults,
    OutcomeEntry,
    PartOf,
    PastRecommendation,
    Recommendation,
)
from bayesbrief.stages.changes import changed_settings

MOST_EARLIER = 24


def decide_experiment(
    name: str,
    experiment: Experiment,
    analysed: Mapping[str, Analysed],
    errors: Mapping[str, str],
    today: date,
    past: Sequence[ExperimentResults] = (),
) -> tuple[ExperimentResults, dict[str, Results]]:
    """The decision, and the outcomes' results quoting it. `past` holds the last two decisions, newest first."""
    members = [Member(outcome.name, outcome.role, analysed.get(outcome.name)) for outcome in experiment.outcomes]
    decided, results = decide_arms(members), {key: each.results for key, each in analysed.items()}
    leading, primary = decided.arms[decided.lead], [member.role for member in members].index("primary")
    decision = ExperimentResults(
        name=name,
        produced=today.isoformat(),
        decision=Recommendation(action=leading.action, group=leading.group),
        verdict=leading.rows[primary].verdict,
        lead=decided.lead,
        arms=decided.arms,
        tied_with=decided.tied_with,
        outcomes=[_entry(each, results.get(each.name), errors.get(each.name)) for each in experiment.outcomes],
        finished=all(each.analysis.finished for each in analysed.values()),
    )
    others = past[1:] if repeats_last_decision(decision, past) else past
    if others:
        decision = decision.changed(changes=_changes(decision, others[0]))
    decision = worded_experiment(decision, results, experiment.question)
    return decision, {key: _quoting(each, decision) for key, each in results.items()}


def repeats_last_decision(decision: ExperimentResults, past: Sequence[ExperimentResults]) -> bool:
    return bool(past) and _identity(decision) == _identity(past[0])


def _entry(outcome: Outcome, results: Results | None, error: str | None) -> OutcomeEntry:
    entry = OutcomeEntry(name=outcome.name, column=outcome.column, role=outcome.role, error=error)
    return entry.changed(sha256=results.data.sha256, stated_settings=results.stated_settings) if results else entry


def _identity(decision: ExperimentResults) -> list[object]:
    return [
        [(each.name, each.role, each.sha256, comparable_settings(each.stated_settings)) for each in decision.outcomes],
        [(arm.group, arm.action, [(row.verdict, row.side) for row in arm.rows]) for arm in decision.arms],
    ]


def _changes(now: ExperimentResults, previous: ExperimentResults) -> DecisionChanges:
    before = {each.name: each for each in previous.outcomes}
    pairs = [(each, before[each.name]) for each in now.outcomes if each.name in before]
    pairs = [(new, old) for new, old in pairs if not new.error and not old.error]
    settings = {key for new, old in pairs for key in changed_settings(new.stated_settings, old.stated_settings)}
    if list(before) != [each.name for each in now.outcomes]:
        settings.add("outcomes")
    earlier = previous.changes.earlier if previous.changes else []
    if not previous.changes or previous.changes.moved:
        earlier = [
            *earlier,
            PastRecommendation(**dict(previous.decision), produced=previous.produced, label=previous.leading.label),
        ]
    return DecisionChanges(
        since=previous.produced,
        data_changed=any(new.sha256 != old.sha256 for new, old in pairs),
        settings=sorted(settings),
        moved=now.decision != previous.decision,
        earlier=earlier[-MOST_EARLIER:],
    )


def _quoting(results: Results, decision: ExperimentResults) -> Results:
    """With no decision to follow, an outcome keeps its own advice."""
    if not decision.decision.action:
        return results
    role = next(each.role for each in decision.outcomes if each.name == results.name)
    return results.changed(
        part_of=PartOf(name=decision.name, role=role, decision=decision.decision, quote=decision.headline)
    )
