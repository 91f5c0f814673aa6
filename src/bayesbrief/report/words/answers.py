"""Page one's three short answers, and what follows from them."""

from dataclasses import dataclass

from bayesbrief.report.sentences import experiment, next_steps, page_one
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words import stakes
from bayesbrief.report.words.about_data import reversals
from bayesbrief.report.words.headline import (
    average_sentence,
    closes_with_average,
    closes_with_tail,
    predictor_name,
    raw_gap_sentence,
    tail_sentence,
)
from bayesbrief.report.words.label import label as label
from bayesbrief.report.words.numbers import chance, counted, from_log_odds, listed, odds, rough
from bayesbrief.report.words.segments import depends_sentence, harm_sentence
from bayesbrief.report.words.sides import EVEN_LOG_ODDS, direction, favoured_if_any
from bayesbrief.report.words.tone import harmed_despite_advice
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison, Comparison, Decision, Judgement
from bayesbrief.results.verdict import CLAIMS, OPEN, Certainty, Existence, Size

MOST_GROUPS_NAMED = 4
CLEAR_LEAD = 0.6  # the chance of being best that makes a group worth naming


@dataclass(frozen=True)
class Answer:
    question: str
    short: str
    reason: str


def standing(voice: Voice, decision: Decision) -> str:
    """The verdict, with whether it is good news, and no advice."""
    if decision.verdict in CLAIMS and voice.settings.better:
        is_gain = decision.side == voice.settings.good_side
        return say(page_one.CLAIM_WORDS, decision.verdict, "gain" if is_gain else "loss")
    if decision.verdict == "leaning" and voice.settings.finished:
        return page_one.TOO_CLOSE
    return page_one.VERDICT_WORDS[decision.verdict]


def three_answers(voice: Voice, comparison: AnyComparison) -> list[Answer]:
    questions = [say(question, difference=voice.difference) for question in page_one.QUESTIONS]
    if not isinstance(comparison, Comparison) or not comparison.answers:
        return [Answer(question, page_one.NO_ANSWER, "") for question in questions]
    answers = (
        _existence(voice, comparison, comparison.answers.existence),
        _size(voice, comparison, comparison.answers.size),
        _certainty(voice, comparison, comparison.answers.certainty),
    )
    return [Answer(question, *answer) for question, answer in zip(questions, answers, strict=True)]


def _existence(voice: Voice, comparison: Comparison, existence: Existence) -> tuple[str, str]:
    short, reason = page_one.EXISTENCE[existence]
    if existence == "too_early" and voice.settings.finished:
        short = page_one.TOO_CLOSE
    return short, say(reason, voice.relation, way=direction(comparison.estimate), **_names(voice, comparison))


def _size(voice: Voice, comparison: Comparison, size: Size) -> tuple[str, str]:
    (short, reason), (low, high) = page_one.SIZE[size], comparison.rope
    bar = say(page_one.BAR, "even" if high == -low else None, high=voice.gap(high), low=voice.gap(low))
    if ratios := comparison.ratio_rope:
        low_ratio, high_ratio = (rough(100 * end, 4) for end in ratios)
        bar = say(page_one.RATIO_BAR, low=low_ratio, high=high_ratio, baseline=voice.baseline(comparison))
    return short, say(reason, bar=bar, harm=voice.harm, margin=voice.margin(comparison))


def _certainty(voice: Voice, comparison: Comparison, certainty: Certainty) -> tuple[str, str]:
    """The only place on page one that gives a chance."""
    short, is_open = page_one.CERTAINTY[certainty], comparison.verdict in OPEN
    if certainty in ("sure_it_is_small", "fairly_sure_it_is_small"):
        return short, say(page_one.CHANCE_IT_IS_SMALL, chance=chance(comparison.p_in_rope))
    if certainty == "sure_of_average" and comparison.average:
        return short, say(
            page_one.CHANCE_IT_IS_REAL, "average", chance=chance(from_log_odds(comparison.average.log_bf10 or 0))
        )
    if certainty == "sure_of_no_harm" or (is_open and voice.settings.asks_no_worse):
        return short, say(page_one.CHANCE_OF_HARM, chance=chance(comparison.p_harm or 0))
    if comparison.is_fragile:
        return short, page_one.FRAGILE
    if comparison.directions and (is_open or (comparison.log_bf10 or 0) < EVEN_LOG_ODDS):
        return short, chances_sentence(voice, comparison)
    p_real = 1 - comparison.directions.equal if comparison.directions else from_log_odds(comparison.log_bf10 or 0)
    return short, say(page_one.CHANCE_IT_IS_REAL, difference=voice.difference, chance=chance(p_real))


def chances_sentence(voice: Voice, comparison: Comparison) -> str:
    assert comparison.directions
    found = comparison.directions
    side = 1 if comparison.estimate > 0 else -1
    p_likelier, p_other = (found.higher, found.lower) if side > 0 else (found.lower, found.higher)
    if voice.relation == "slope":
        ways = ("rise", "fall") if side > 0 else ("fall", "rise")
    elif voice.settings.better:
        ways = ("better", "worse") if side == voice.settings.good_side else ("worse", "better")
    else:
        ways = direction(side), direction(-side)
    # The rest, so that the three add up as printed.
    p_none = 1 - round(p_likelier, 2) - round(p_other, 2)
    chances = {"p_likelier": chance(p_likelier), "p_other": chance(p_other), "p_none": chance(p_none)}
    return say(
        page_one.CHANCES, voice.relation, likelier=ways[0], other=ways[1], **chances, **_names(voice, comparison)
    )


def _names(voice: Voice, comparison: AnyComparison) -> dict[str, str]:
    return voice.names(comparison) | {"predictor": predictor_name(voice, voice.settings.predictor or "")}


def weighing(voice: Voice, log_bf10: float) -> str:
    favoured = favoured_if_any(log_bf10)
    return say(page_one.WEIGHING, favoured, voice.relation, difference=voice.difference, odds=odds(log_bf10))


def what_follows(voice: Voice, comparison: AnyComparison) -> str:
    if part_of := voice.results.part_of:
        return f"{part_of.quote} {say(experiment.PART_OF, part_of.role, name=part_of.name)}"
    harms_segment = harmed_despite_advice(voice.results)
    advice = say(
        next_steps.NEXT_STEP,
        comparison.follows or comparison.verdict,
        "harms_segment" if harms_segment else None,
        "has_bet" if comparison.risk else None,
        "groups" if voice.layout.is_choice else voice.relation,
        side="above" if comparison.side > 0 else "below",
        **_names(voice, comparison),
    )
    sentences: list[str | None] = [advice, stakes.ties_sentence(voice, comparison.group, voice.results.tied_with)]
    if harms_segment:
        sentences.append(next_steps.HARMED_SEGMENT)
    if comparison.follows == "collect_more":
        sentences.append(forecast_sentence(voice))
    if isinstance(comparison, Comparison) and comparison.risk and comparison.follows in ("collect_more", "stays_open"):
        sentences += stakes.risk_sentences(voice, comparison, comparison.risk)
    return " ".join(filter(None, sentences))


def forecast_sentence(voice: Voice) -> str | None:
    forecast = voice.results.forecast
    return stakes.forecast_words(voice, forecast) if forecast else None


def further_findings(voice: Voice, comparison: AnyComparison) -> list[str]:
    """What the headline leaves out and a reader would want before acting."""
    if not isinstance(comparison, Comparison) or comparison.verdict == "withheld":
        return []
    sizes = (sentence(voice, comparison) for sentence in (stakes.lift_sentence, stakes.impact_sentence))
    findings = [*filter(None, [*sizes, raw_gap_sentence(voice, comparison)]), *voice.further_sentences(comparison)]
    if comparison.tail and comparison.tail_differs and not closes_with_tail(comparison):
        findings.append(tail_sentence(voice, comparison, comparison.tail))
    if comparison.average and comparison.averages_differ and not closes_with_average(comparison):
        findings.append(average_sentence(voice, comparison, comparison.average))
    if comparison.non_zero_share and not voice.is_rate:
        findings.append(_non_zero(voice, comparison, comparison.non_zero_share))
    findings += reversals(voice)
    if depends := depends_sentence(voice):
        findings.append(depends)
    if voice.several:
        findings += [_each_group(voice), *_front_runner(voice)]
    return findings


def beyond_the_estimate(voice: Voice, comparison: Comparison) -> list[str]:
    """What a decision page must add to an outcome's row."""
    findings = [stakes.impact_sentence(voice, comparison), harm_sentence(voice, comparison)]
    if comparison.tail and comparison.tail_differs:
        findings.append(tail_sentence(voice, comparison, comparison.tail))
    if comparison.average and comparison.averages_differ:
        findings.append(average_sentence(voice, comparison, comparison.average))
    return list(filter(None, findings))


def _non_zero(voice: Voice, comparison: Comparison, gap: Judgement) -> str:
    groups = {group.label: group for group in voice.results.groups}
    own, other = groups[comparison.group], groups[comparison.baseline or ""]
    shares = {}
    for role, group in {"own": own, "other": other}.items():
        share = group.share_non_zero or 0
        count = f"{share * group.n:,.0f} of {group.n:,}"
        amount = f"{count} ({rough(100 * share)}%)" if share < 0.99 else count
        shares[role] = f"{amount} for {voice.group(group.label)}"
    if own.share_non_zero == other.share_non_zero:
        return say(page_one.NON_ZERO, "level", **shares)
    return say(page_one.NON_ZERO, "real" if gap.verdict in CLAIMS else None, **shares)


def _each_group(voice: Voice) -> str:
    comparisons, good_side = voice.results.comparisons, voice.settings.good_side
    by_result: dict[str, list[str]] = {}
    for each in comparisons:
        way = direction(each.side)
        if good_side:
            way = "better" if each.side == good_side else "worse"
        by_result.setdefault(say(page_one.RESULT, each.verdict, way=way), []).append(voice.group(each.group))
    results = [
        f"{result} for {listed(names) if len(names) <= MOST_GROUPS_NAMED else counted(len(names), 'group')}"
        for result, names in sorted(by_result.items())
    ]
    return say(page_one.EACH_GROUP, baseline=voice.baseline(comparisons[0]), results="; ".join(results))


def _front_runner(voice: Voice) -> list[str]:
    """The next page gives each group's chance of being best."""
    results = voice.results
    if not (ahead := results.front_runner):
        return []
    sentence = say(
        page_one.FRONT_RUNNER,
        "close" if ahead.probability < CLEAR_LEAD else None,
        "unproven" if ahead.is_unproven else None,
        "open" if results.verdict in OPEN else None,
        group=voice.group(ahead.group),
        best="best" if voice.settings.better else "highest",
        baseline=voice.baseline(results.comparisons[0]),
    )
    return [sentence]
