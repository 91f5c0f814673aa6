"""Which model is best, in words."""

from bayesbrief.report.kinds.choice import ChoiceVoice
from bayesbrief.report.sentences import choice, page_one
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.about_data import since_sentence
from bayesbrief.report.words.answers import Answer
from bayesbrief.report.words.findings import reason_to_withhold
from bayesbrief.report.words.model_features import difference_sentence
from bayesbrief.report.words.numbers import chance, fixed, listed, odds, rough
from bayesbrief.report.words.voice import with_unit
from bayesbrief.results.analysis import Results

ABOUT_A_DIFFERENCE = ("rope", "better", "by", "hypothesis", "focus", "goal", "impact", "odds_needed")
NOTICEABLE = 0.9


def worded_choice(results: Results) -> Results:
    voice = ChoiceVoice(results)
    reasons = [each.changed(message=reason_to_withhold(each)) for each in voice.ranking.withheld_for]
    withheld = say(page_one.WITHHELD, because=" ".join(each.message for each in reasons))
    return results.changed(
        question=voice.settings.question or say(choice.QUESTION, outcome=voice.outcome),
        headline=withheld if reasons else say(choice.HEADLINE, *_tags(voice), **_values(voice)),
        ranking=voice.ranking.changed(withheld_for=reasons),
    )


def label(voice: ChoiceVoice) -> str:
    if voice.results.verdict == "withheld":
        return say(choice.LABEL, "withheld")
    return say(choice.LABEL, voice.ranking.adequacy, *_tags(voice), **_values(voice))


def how_they_differ(voice: ChoiceVoice) -> list[str]:
    """The best against the next, for the answer box."""
    ranking, values = voice.ranking, _values(voice)
    if len(ranking.order) < 2:
        return []
    best, second = ranking.order[:2]
    sentences = [difference_sentence(voice, best, second)]
    one, other = (ranking.fit_of(name).typical_miss for name in (best, second))
    if one and other and one < NOTICEABLE * other and not voice.choice.tied_with:
        sentences.append(say(choice.MISSES, one=miss(voice, one), other=miss(voice, other)))
    if ranking.predicts_better:
        sentences.append(say(choice.PREDICTS_BETTER, other=voice.quoted(ranking.predicts_better), rows=values["rows"]))
    if ranking.basis == "loo" and (count := voice.row_of(best).loo_unreliable):
        sentences.append(say(choice.UNRELIABLE, best=values["best"], rows=values["rows"], count=count))
    return sentences


def three_answers(voice: ChoiceVoice) -> list[Answer]:
    ranking, tags, values = voice.ranking, _tags(voice), _values(voice)
    short = say(choice.WHICH_SHORT, *tags, best=voice.name(ranking.order[0], 22))
    answers = [Answer(choice.WHICH, short, say(choice.WHICH_REASON, *tags, **values))]
    if ranking.sureness and ranking.closest:
        closest = voice.row_of(ranking.closest)
        reason = say(
            choice.SURE_REASON,
            ranking.basis,
            ranking.sureness,
            closest=voice.quoted(closest.name),
            odds=odds(ranking.log_odds or 0),
            lead=rough(-(closest.elpd_diff or 0)),
            needed=rough(ranking.lead_needed or 0),
            error=rough(closest.elpd_diff_se or 0),
            **values,
        )
        answers.append(Answer(choice.HOW_SURE, choice.SURENESS[ranking.sureness], reason))
    assert ranking.adequacy
    coverage = chance(ranking.fit_of(ranking.order[0]).coverage)
    reason = say(choice.FIT_REASON, ranking.adequacy, coverage=coverage, **values)
    return [*answers, Answer(choice.DOES_IT_FIT, say(choice.FIT_SHORT, ranking.adequacy), reason)]


def what_follows(voice: ChoiceVoice) -> str:
    ranking = voice.ranking
    simplest = voice.quoted(ranking.simplest or "")
    tags = ranking.adequacy, *_tags(voice), None if ranking.simplest else "same_size"
    return say(choice.FOLLOWS, *tags, simplest=simplest, **_values(voice))


def changes_sentences(voice: ChoiceVoice) -> str:
    changes = voice.results.changes
    assert changes
    if not changes.verdict_moved:
        return f"{since_sentence(voice, changes)} {choice.SAME_CHOICE}"
    before = changes.verdicts_before
    verdict = next(iter(before.values())).verdict
    moved = say(choice.OTHER_CHOICE, verdict, before=listed(list(map(voice.quoted, before))))
    return f"{since_sentence(voice, changes)} {moved}"


def idle_settings(voice: ChoiceVoice) -> str:
    keys = [f"`{key}`" for key in ABOUT_A_DIFFERENCE if key in voice.results.stated_settings]
    return say(choice.IDLE_SETTINGS, keys=listed(keys)) if keys else ""


def miss(voice: ChoiceVoice, size: float) -> str:
    return with_unit(rough(size * voice.per_unit), voice.gap_unit)


def standing(voice: ChoiceVoice, model: str) -> str:
    """Its probability, or its points behind the best."""
    row = voice.row_of(model)
    if voice.ranking.basis == "probability":
        return chance(row.probability or 0)
    return fixed(-(row.elpd_diff or 0), 0 if (row.elpd_diff or 0) < -10 else 1)


def _tags(voice: ChoiceVoice) -> list[str | None]:
    count = len(voice.results.models)
    return [
        "alone" if count == 1 else voice.results.verdict,
        "all" if len(voice.leaders) == count else None,
        voice.ranking.basis,
    ]


def _values(voice: ChoiceVoice) -> dict[str, object]:
    best, *others = map(voice.quoted, voice.ranking.order)
    behind = [voice.quoted(row.name) for row in voice.results.models if row.name not in voice.leaders]
    return {
        "best": best,
        "second": (others or behind or [""])[0],
        "others": behind[0] if len(behind) == 1 else "any other",
        "leaders": listed(list(map(voice.quoted, voice.leaders)), most=4),
        "behind": listed(behind, most=3) if behind else "",
        "count": len(voice.results.models),
        "chance": chance(voice.row_of(voice.ranking.order[0]).probability or 0),
        "outcome": voice.outcome,
        "rows": voice.records,
    }
