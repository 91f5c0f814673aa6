"""The lift, the impact, the forecast and the risk of choosing now, in words."""

from math import ceil

from bayesbrief.report.sentences import stakes
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.headline import closes_with_average, closes_with_tail
from bayesbrief.report.words.nouns import noun, plural
from bayesbrief.report.words.numbers import chance, counted, decimals_for, fixed, listed, rough
from bayesbrief.report.words.sides import direction, sidedness
from bayesbrief.report.words.voice import CURRENCIES, Voice
from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import Comparison, Risk
from bayesbrief.results.sensitivity import Forecast
from bayesbrief.results.verdict import CLAIMS, OPEN

TOSS_UP = 0.2  # the chances of being the better differ by less
FAR_OFF = 20  # times the data in hand
LEAST_CHANCE = 0.001  # below it, the loss given a wrong choice rests on the posterior's last few quantiles


def bounded_lift(comparison: Comparison) -> tuple[float, Interval] | None:
    lift = comparison.lift
    if not lift or lift.estimate is None or lift.hdi[0] is None or lift.hdi[1] is None:
        return None
    return lift.estimate, (lift.hdi[0], lift.hdi[1])


def lift_sentence(voice: Voice, comparison: Comparison) -> str | None:
    if voice.speaks_in_ratios or not (lift := bounded_lift(comparison)):
        return None
    estimate, hdi = lift
    near, far = sorted(map(abs, hdi))
    follows_other_gap = closes_with_average(comparison) or closes_with_tail(comparison)
    sizes = {"lift": estimate, "near": near, "far": far, "low": hdi[0], "high": hdi[1]}
    return say(
        stakes.LIFT,
        sidedness(hdi),
        "open" if comparison.verdict in OPEN else None,
        subject=say(stakes.LIFT_OF, "after_other_gap" if follows_other_gap else None),
        way=direction(estimate),
        **{name: percentage(abs(size), hdi) for name, size in sizes.items()},
        **voice.names(comparison),
    )


def percentage(share: float, like: Interval) -> str:
    decimals = decimals_for([100 * end for end in like])
    return f"{rough(100 * share) if decimals < 0 else fixed(100 * share, decimals)}%"


def impact_sentence(voice: Voice, comparison: Comparison) -> str | None:
    impact, setting = comparison.impact, voice.settings.impact
    if not setting:
        return None
    if not impact:
        return say(stakes.NO_TOTAL, cluster=voice.cluster)
    estimate, low, high = (abs(voice.step * amount) for amount in (impact.estimate, *impact.hdi))
    near, far = (_amount(end, setting.unit, is_bare=True) for end in sorted((low, high)))
    return say(
        stakes.IMPACT,
        sidedness(impact.hdi),
        "claimed" if comparison.verdict in CLAIMS else None,
        scaled=say(stakes.SCALED, "of_average" if impact.is_of_average else None),
        subject=say(stakes.IMPACT_OF, voice.relation, difference=voice.difference),
        way="rise" if impact.estimate > 0 else "fall",
        amount=_amount(estimate, setting.unit),
        near=near,
        far=far,
        low=_amount(low, setting.unit, is_bare=True),
        high=_amount(high, setting.unit),
    )


def forecast_words(voice: Voice, forecast: Forecast) -> str:
    more = f"{rough(forecast.more, 2)} more {voice.record_noun if forecast.more == 1 else voice.records}"
    clusters = next((note.facts for note in voice.results.notes if (note.code, note.case) == ("clustered", "")), None)
    if clusters:  # more rows or days from the same clusters would not do
        count = ceil(forecast.more / voice.results.rows.observations * int(str(clusters["n"])))
        name = (noun if count == 1 else plural)(str(clusters["column"]))
        more = say(stakes.IN_CLUSTERS, count=rough(count, 2), clusters=name)
    elif forecast.days:
        days = counted(ceil(forecast.days), "more day") if forecast.days < 99 else f"{rough(forecast.days)} more days"
        more = say(stakes.IN_DAYS, days=days, records=more)
    if not forecast.is_enough:
        return say(stakes.FORECAST, "not_enough", more=more)
    sentence = say(stakes.FORECAST, "enough", more=more)
    if forecast.more > FAR_OFF * voice.results.rows.observations:
        sentence = f"{sentence} {say(stakes.FAR_OFF, times=FAR_OFF)}"
    return f"{sentence} {stakes.SMALL_GROUP}" if forecast.has_small_group else sentence


def risk_sentences(voice: Voice, comparison: Comparison, risk: Risk) -> list[str]:
    """The better bet, and what is at risk with it."""
    bet = bet_sentence(voice, comparison, risk)
    return [bet] if voice.settings.asks_no_worse else [bet, *cost_sentences(voice, comparison, risk)]


def is_toss_up(voice: Voice, risk: Risk) -> bool:
    """Not where something else than those chances, such as a guardrail, has picked the bet."""
    lead = risk.p_group_better - risk.p_baseline_better
    is_overruled = risk.favours_group != (risk.loss_with_group < risk.loss_with_baseline)
    return abs(lead) < TOSS_UP and not is_overruled and not voice.settings.asks_no_worse


def bet_sentence(voice: Voice, comparison: Comparison, risk: Risk) -> str:
    if is_toss_up(voice, risk):
        return stakes.TOSS_UP
    case = "likelier" if risk.favours_group == (risk.p_group_better > risk.p_baseline_better) else None
    if voice.settings.asks_no_worse:
        case = "harmless" if risk.favours_group else "harmful"
    names = voice.names(comparison)
    tags = "finished" if voice.settings.finished else None, case, None if risk.favours_group else "baseline"
    return say(stakes.BET, *tags, bet=_bet(voice, comparison, risk), why=say(stakes.WHY, case, **names), **names)


def cost_sentences(voice: Voice, comparison: Comparison, risk: Risk) -> list[str]:
    loss, p_wrong = risk.loss_with_baseline, risk.p_group_better
    if risk.favours_group:
        loss, p_wrong = risk.loss_with_group, risk.p_baseline_better
    if p_wrong <= LEAST_CHANCE or is_toss_up(voice, risk):
        return []
    return [say(stakes.RISK, bet=_bet(voice, comparison, risk), loss=_cost(voice, comparison, loss / p_wrong))]


def risk_of_harm_sentence(voice: Voice, comparison: Comparison) -> str:
    values = {"margin": voice.margin(comparison), "chance": chance(comparison.p_harm or 0)}
    return say(stakes.RISK_OF_HARM, **values, **voice.names(comparison))


def ties_sentence(voice: Voice, group: str, others: list[str]) -> str | None:
    if not others:
        return None
    return say(stakes.CANNOT_BE_TOLD_APART, others=listed(list(map(voice.group, others))), group=voice.group(group))


def _bet(voice: Voice, comparison: Comparison, risk: Risk) -> str:
    return voice.group(comparison.group) if risk.favours_group else voice.baseline(comparison)


def _cost(voice: Voice, comparison: Comparison, loss: float) -> str:
    gap, impact = voice.gap(loss, comparison.hdi), voice.settings.impact
    if not voice.gap_unit:
        gap = say(stakes.NO_UNIT, gap=gap, outcome=voice.outcome)
    if not impact or not comparison.impact or comparison.impact.is_of_average:
        return gap
    return f"{gap}, or {_amount(loss * impact.times, impact.unit)}"


def _amount(size: float, unit: str, is_bare: bool = False) -> str:
    """`$ a year` goes around the number. A bare amount keeps only the currency."""
    currency = unit[:1] if unit.startswith(CURRENCIES) else ""
    rest = "" if is_bare else unit.removeprefix(currency).strip()
    return f"{currency}{rough(size)} {rest}".rstrip()
