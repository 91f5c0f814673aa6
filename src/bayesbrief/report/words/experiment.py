"""The decision on an experiment, and its reason, in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bayesbrief.report.kinds import voice_of
from bayesbrief.report.sentences import experiment as sentences
from bayesbrief.report.sentences import next_steps, page_one
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words import answers, stakes
from bayesbrief.report.words.levels import both_levels, quotes_raw
from bayesbrief.report.words.numbers import day, listed
from bayesbrief.report.words.segments import harm_sentence
from bayesbrief.report.words.voice import Voice, shorten
from bayesbrief.results.analysis import Results
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.experiment import Arm, ExperimentResults, OutcomeEntry, Row
from bayesbrief.results.verdict import CLAIMS, OPEN


@dataclass(frozen=True)
class Told:
    """One outcome in one arm, with the voice of its own report."""

    entry: OutcomeEntry
    row: Row
    voice: Voice | None

    @property
    def comparison(self) -> Comparison | None:
        """None unless it has numbers to show."""
        if not self.voice or self.row.comparison is None or self.row.verdict == "withheld":
            return None
        found = self.voice.results.comparisons[self.row.comparison]
        return found if isinstance(found, Comparison) else None

    @property
    def turns_on_horizon(self) -> bool:
        return self.comparison is not None and self.comparison.follows == "choose_horizon"

    @property
    def outcome(self) -> str:
        """For use inside a sentence."""
        return self.voice.measure if self.voice else f"“{shorten(self.entry.column, 70)}”"

    @property
    def case(self) -> str:
        """The catalogue's tag for what it shows."""
        row, voice = self.row, self.voice
        if not voice or row.verdict == "withheld":
            is_off_plan = voice and any(each.code == "allocation" for each in voice.results.alarms)
            return "off_plan" if is_off_plan else "withheld"
        if row.verdict == "mixed":
            return "mixed"
        is_loss = row.verdict in CLAIMS and not row.succeeds
        if row.bears == "harms" and not (is_loss and not row.rules_out_harm):
            return "tail"
        if voice.settings.asks_no_worse and not row.rules_out_harm and row.bears == "holds_up":
            return "may_harm"
        if row.verdict in CLAIMS:
            return "loss" if is_loss else "gain"
        return row.verdict


def told_of(decision: ExperimentResults, arm: Arm, results: Mapping[str, Results]) -> list[Told]:
    voices = [voice_of(results[entry.name]) if entry.name in results else None for entry in decision.outcomes]
    return [Told(*each) for each in zip(decision.outcomes, arm.rows, voices, strict=True)]


def worded_experiment(
    decision: ExperimentResults, results: Mapping[str, Results], asked: str | None
) -> ExperimentResults:
    arms = [_arm(decision, arm, told_of(decision, arm, results)) for arm in decision.arms]
    leading = told_of(decision, decision.leading, results)
    is_choice = decision.leading.action is not None and decision.leading.group is not None
    tags = ["several" if len(arms) > 1 else "choice"] if is_choice else []
    return decision.changed(
        question=asked or say(sentences.QUESTION, *tags, **_names(decision.leading, leading[decision.primary])),
        headline=arms[decision.lead].headline,
        arms=arms,
        outcomes=[
            each.entry.changed(label=each.voice.heading if each.voice else each.entry.column) for each in leading
        ],
    )


def what_follows(decision: ExperimentResults, told: list[Told]) -> list[str]:
    """A paragraph for each thing to do or to weigh."""
    arm, primary = decision.leading, told[decision.primary]
    if not arm.action:
        has_direction = primary.voice is not None and primary.voice.settings.better
        return [say(sentences.NO_ACTION, None if has_direction else "no_direction")]
    ties = stakes.ties_sentence(primary.voice, arm.group or "", decision.tied_with) if primary.voice else None
    in_the_way = [each for each in told if each.row.bears == "holds_up"]
    holding = (_holding_up(each, arm) for each in in_the_way)
    only_horizons = not decision.finished and all(each.turns_on_horizon for each in in_the_way)
    tags = (
        arm.action,
        "choose_horizon" if only_horizons else None,
        "finished" if decision.finished else None,
        _toss_up(arm, told, primary),
    )
    step = say(sentences.FOLLOWS, *tags, **_names(arm, primary))
    harms = (harm_sentence(each.voice, each.comparison) for each in told if each.voice and each.comparison)
    if arm.action in ("adopt", "either") and any(harms):
        step = f"{step} {next_steps.HARMED_SEGMENT}"
    return list(filter(None, [step, ties, *holding, _bet(decision, primary)]))


def how_sure(decision: ExperimentResults, told: list[Told]) -> str | None:
    """Of the outcome that decides. While waiting, what follows gives the chances."""
    arm = decision.leading
    if arm.action in (None, "wait", "fix_data"):
        return None
    deciding = next((each for each in told if each.row.bears), told[decision.primary])
    if not deciding.voice or not deciding.comparison or deciding.case == "tail":
        return None
    answer = answers.three_answers(deciding.voice, deciding.comparison)[-1]
    return say(sentences.HOW_SURE, short=answer.short, outcome=deciding.outcome, reason=answer.reason)


def further_findings(decision: ExperimentResults, told: list[Told]) -> Iterator[str]:
    """What the rows leave out and a reader would want before acting."""
    if decision.leading.action == "fix_data":
        return
    for each in told:
        voice, comparison = each.voice, each.comparison
        if voice and comparison and (found := answers.beyond_the_estimate(voice, comparison)):
            yield _on(each.outcome, found)


def cautions(told: list[Told]) -> list[str]:
    """Each once, with the outcomes that it is about unless it is about them all."""
    about: dict[str, list[str]] = {}
    for each in told:
        messages = [each.entry.error]
        if each.voice:
            results = each.voice.results
            own = None if each.row.comparison is None else results.comparisons[each.row.comparison]
            messages = [own.withheld_because if own else None, *(alarm.message for alarm in results.cautions)]
        for message in filter(None, messages):
            about.setdefault(message, []).append(each.outcome)
    return [message if len(names) == len(told) else _on(listed(names), [message]) for message, names in about.items()]


def changes_sentences(decision: ExperimentResults) -> str | None:
    if not (changes := decision.changes):
        return None
    causes = [say(sentences.CAUSES, "data")] if changes.data_changed else []
    if changes.settings:
        causes.append(say(page_one.CAUSES, "settings"))
    since = say(page_one.SINCE, day=day(changes.since), causes=listed(causes or [say(sentences.CAUSES)]))
    last, now = changes.earlier[-1], decision.leading.label
    case = None
    if changes.moved:
        case = "other_arm" if last.label == now else "moved"
    old, new = (label.replace("“", "‘").replace("”", "’") for label in (last.label, now))
    return f"{since} {say(sentences.MOVED, case, old=old, new=new, day=day(last.produced))}"


def row_levels(voice: Voice, comparison: Comparison) -> str | None:
    if voice.relation in ("slope", "slopes") or quotes_raw(voice, comparison):
        return None
    own, other = (voice.level(level, comparison.hdi).partition(" ")[0] for level in both_levels(voice, comparison))
    return say(sentences.LEVELS, own=own, other=other)


def _arm(decision: ExperimentResults, arm: Arm, told: list[Told]) -> Arm:
    primary = told[decision.primary]
    names, in_the_way = _names(arm, primary), [each for each in told if each.row.bears]
    if primary.case == "mixed":
        in_the_way = [each for each in in_the_way if each is not primary]
    guardrails = [each.outcome for each in told if each.entry.role == "guardrail"]
    unchecked = [each.outcome for each in told if each.entry.role is None and each.row.verdict == "withheld"]
    tags = (
        arm.action,
        "finished" if decision.finished else None,
        _toss_up(arm, told, primary),
        "passes" if not primary.row.bears else None,
        "alone" if not in_the_way else None,
    )
    values = names | {
        "primary": _clause(Told(primary.entry, primary.row.changed(bears=None), primary.voice)),
        "primary_headline": primary.voice.results.headline if primary.voice else "",
        "others": _clauses(in_the_way),
        "guarded": say(sentences.GUARDED, outcomes=listed(guardrails)) if guardrails else "",
        "unchecked": say(sentences.UNCHECKED, outcomes=listed(unchecked)) if unchecked else "",
        "bet": names["group" if arm.risk and arm.risk.favours_group else "baseline"],
    }
    return arm.changed(
        label=say(sentences.LABEL, *tags, **values),
        headline=say(sentences.HEADLINE, *tags, **values),
        summary=say(sentences.SUMMARY, *tags, **values),
        rows=[each.row.changed(standing=_standing(each)) for each in told],
    )


def _toss_up(arm: Arm, told: list[Told], primary: Told) -> str | None:
    """The catalogue's tag, if only the primary outcome is open and it leans neither way."""
    is_alone = not any(each.row.bears for each in told if each is not primary)
    return "toss_up" if is_alone and arm.risk and primary.voice and stakes.is_toss_up(primary.voice, arm.risk) else None


def _on(outcome: str, found: list[str]) -> str:
    text = " ".join(found)
    starts_with_name = text[1:2].isupper()
    return say(
        sentences.ON_OUTCOME, outcome=outcome, sentences=text if starts_with_name else text[:1].lower() + text[1:]
    )


def _names(arm: Arm, primary: Told) -> dict[str, str]:
    sides = {"group": arm.group, "baseline": arm.baseline}
    return {key: primary.voice.group(label) if primary.voice and label else "" for key, label in sides.items()}


def _clauses(told: list[Told]) -> str:
    """Outcomes with the same thing to say share one."""
    clauses = []
    for case in dict.fromkeys(each.case for each in told):
        alike = [each for each in told if each.case == case]
        if case in ("may_harm", "withheld", "off_plan"):
            clauses.append(say(sentences.CLAUSE, case, outcome=listed([each.outcome for each in alike])))
        else:
            clauses += map(_clause, alike)
    return ", and ".join(clauses) if len(clauses) < 3 else listed(clauses)


def _clause(told: Told) -> str:
    size = None
    if told.voice and (comparison := told.comparison):
        amount = told.voice.gap(comparison.estimate, comparison.hdi)
        size = say(sentences.SIZE, size=amount, way=told.voice.way(comparison.estimate))
    return say(sentences.CLAUSE, told.case, outcome=told.outcome, size=size)


def _standing(told: Told) -> str:
    row, voice = told.row, told.voice
    if not voice:
        return say(sentences.STANDING, "failed")
    if row.comparison is None:
        return say(sentences.STANDING, "other_groups" if voice.results.comparisons else "model_choice")
    if told.case in ("tail", "may_harm"):
        return say(sentences.STANDING, told.case)
    if voice.settings.asks_no_worse and row.verdict in OPEN:
        return say(sentences.STANDING, "may_harm")
    return answers.standing(voice, row)


def _holding_up(told: Told, arm: Arm) -> str | None:
    voice, comparison = told.voice, told.comparison
    if not voice or not comparison:
        return None
    if told.turns_on_horizon:
        return _on(told.outcome, [say(next_steps.NEXT_STEP, comparison.follows)])
    found = [stakes.forecast_words(voice, told.row.forecast)] if told.row.forecast else []
    if voice.settings.asks_no_worse:
        found.append(stakes.risk_of_harm_sentence(voice, comparison))
    elif arm.risk:
        found += [answers.chances_sentence(voice, comparison)] if comparison.directions else []
        found += stakes.cost_sentences(voice, comparison, arm.risk)
    return _on(told.outcome, found) if found else None


def _bet(decision: ExperimentResults, primary: Told) -> str | None:
    """Once no more data will come, the headline gives it."""
    risk = decision.leading.risk
    if decision.finished or not (risk and primary.voice and primary.comparison):
        return None
    return stakes.bet_sentence(primary.voice, primary.comparison, risk)
