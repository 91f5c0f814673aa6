"""The question, and its answer in one or two sentences."""

from math import log

from bayesbrief.records import Record
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.verdict import is_real, side_of

LOG_NO_SIGN = log(1 / 3)
BY_NEED_OF_ATTENTION = ("withheld", "mixed", "matters", "different", "leaning", "unsettled", "negligible")


def with_headlines(results: Record) -> Record:
    voice = Voice(results)
    comparisons = [each | {"headline": headline(voice, each)} for each in results["comparisons"]]
    first = featured(comparisons, results["settings"]["better"])
    summary = {"question": question(voice), "headline": first["headline"], "verdict": first["verdict"]}
    return results | {"comparisons": comparisons, "featured": comparisons.index(first)} | summary


def featured(comparisons: list[Record], better: str | None) -> Record:
    """The comparison that page one leads with: a clear gain if there is one, else the most telling."""

    def rank(each: Record) -> tuple:
        is_gain = each["verdict"] in ("matters", "different") and is_good(each, better)
        order = BY_NEED_OF_ATTENTION.index(each["verdict"])
        return min(order, 2), not is_gain, order, -abs(each["estimate"]) if is_gain else -(each["log_bf10"] or 0)

    return min(comparisons, key=rank)


def is_good(comparison: Record, better: str | None) -> bool:
    return better == direction(comparison["estimate"])


def direction(value: float) -> str:
    return "higher" if value > 0 else "lower"


def question(voice: Voice) -> str:
    first, *others = voice.results["comparisons"]
    outcome = f"the rate of {voice.outcome}" if voice.is_rate else voice.outcome
    if voice.settings["question"]:
        return voice.settings["question"]
    if voice.design == "regression":
        return f"Is there a link between {voice.quoted(first['group'])} and {outcome}?"
    if voice.design == "one_sample":
        return f"Is there a difference between {outcome} and the target of {voice.level(first['levels']['baseline'])}?"
    group = "the other groups" if others else voice.quoted(first["group"])
    return f"Is there a difference in {outcome} between {group} and {voice.baseline(first)}?"


def headline(voice: Voice, comparison: Record) -> str:
    verdict = comparison["verdict"]
    if verdict == "withheld":
        return f"No answer can be given yet. {comparison['withheld_because']}"
    if verdict == "mixed":
        return f"{_finding(voice, comparison)}. {average_sentence(voice, comparison)}"
    if verdict == "negligible":
        opening = "The {} is real but tiny" if is_real(comparison) else "So there is no {} that matters"
        return f"{_bounds(voice, comparison)}. {opening.format(voice.difference)}."
    if verdict == "unsettled":
        closing = "The data do not settle it."
        if average_is_clear(comparison) and averages_differ(comparison):
            closing = average_sentence(voice, comparison)
        elif side_of(comparison["hdi"]):
            closing = f"That is if there is a {voice.difference}; there could just as well be none."
        elif shows_no_sign(comparison):
            closing = f"There is no sign of a {voice.difference} so far."
        return f"{_bounds(voice, comparison)}. {closing}"
    low, high = sorted(map(abs, comparison["hdi"]))
    span = f"between {voice.first_of_two(low, comparison['hdi'])} and {voice.gap(high, comparison['hdi'])}"
    gap = "change" if voice.design == "regression" else "gap"
    if verdict == "leaning":
        return (
            f"{_finding(voice, comparison)}, but it is too early to call. If real, the {gap} is {likely(voice)} {span}."
        )
    return f"{_finding(voice, comparison)}. The true {gap} is {likely(voice)} {span}."


def likely(voice: Voice) -> str:
    probability = voice.settings["hdi_prob"]
    return f"{'very likely' if probability >= 0.9 else 'probably'} ({100 * probability:g}%)"


def shows_no_sign(comparison: Record) -> bool:
    return (comparison["log_bf10_unadjusted"] or 0) < LOG_NO_SIGN and not side_of(comparison["hdi"])


def average_is_clear(comparison: Record) -> bool:
    return bool(comparison["average"] and side_of(comparison["average"]["hdi"]))


def only_average_differs(comparison: Record) -> bool:
    """A few extreme values carry a real difference that the typical case does not show."""
    is_open = comparison["verdict"] in ("leaning", "unsettled")
    return is_open and averages_differ(comparison) and is_real(comparison["average"])


def averages_differ(comparison: Record) -> bool:
    """Whether the typical and the average difference tell different stories."""
    average = comparison["average"]
    if not average:
        return False
    pairs = (average, comparison), (comparison, average)
    return any(not one["hdi"][0] <= other["estimate"] <= one["hdi"][1] for one, other in pairs)


def average_sentence(voice: Voice, comparison: Record) -> str:
    average = comparison["average"]
    found = f"about {_signed(voice, average['estimate'], average['hdi'])}"
    if not average_is_clear(comparison):
        found = f"anywhere {_span(voice, average['hdi'])}"
    verb = "came out" if average_is_clear(comparison) else "could be"
    subject = "each step" if voice.design == "regression" else "it"
    cases = "the other extreme cases" if voice.leaves_out_absurd else "the extreme cases"
    return f"Counting {cases} in full, {subject} {verb} {found} on average, and totals follow the average."


def _signed(voice: Voice, value: float, like: list[float]) -> str:
    return f"{voice.gap(value, like)} {direction(value)}"


def _span(voice: Voice, hdi: list[float]) -> str:
    if hdi[0] < 0 < hdi[1]:
        return f"from {voice.first_of_two(hdi[0], hdi)} lower to {_signed(voice, hdi[1], hdi)}"
    near, far = sorted(hdi, key=abs)
    return f"from {voice.first_of_two(near, hdi)} to {_signed(voice, far, hdi)}"


def _against(voice: Voice, comparison: Record) -> str:
    like = None if voice.design == "one_sample" else comparison["hdi"]
    adjusted = " after adjusting" if comparison["levels"]["is_adjusted"] else ""
    return f"{voice.baseline(comparison)} ({voice.level(comparison['levels']['baseline'], like)}{adjusted})"


def _finding(voice: Voice, comparison: Record) -> str:
    amount = f"about {_signed(voice, comparison['estimate'], comparison['hdi'])}"
    is_typical = comparison["estimand"] == "typical"
    return _state(
        voice, comparison, amount, "was" if voice.is_rate else "typically came out" if is_typical else "averaged"
    )


def _bounds(voice: Voice, comparison: Record) -> str:
    verb = "could typically be" if comparison["estimand"] == "typical" else "could be"
    on_average = ", on average" if comparison["estimand"] in ("average", "rate") and not voice.is_rate else ""
    return _state(voice, comparison, f"anywhere {_span(voice, comparison['hdi'])}", verb) + on_average


def _state(voice: Voice, comparison: Record, amount: str, verb: str) -> str:
    outcome, group = voice.outcome, voice.quoted(comparison["group"])
    subject = f"the rate of {outcome}" if voice.is_rate else outcome
    if voice.design == "regression":
        verb = "came out" if verb == "averaged" else verb
        curved = "" if voice.results["kind"] == "continuous" else " near its average"
        sentence = f"for each step of {rough(voice.step)} in {group}{curved}, {subject} {verb} {amount}"
    elif voice.design == "one_sample":
        sentence = f"{subject} {verb} {amount} than {_against(voice, comparison)}"
    elif voice.is_rate:
        sentence = f"{subject} {verb} {amount} for {group} than for {_against(voice, comparison)}"
    else:
        sentence = f"on {outcome}, {group} {verb} {amount} than {_against(voice, comparison)}"
    return capitalised(sentence) + voice.adjustment


def capitalised(text: str) -> str:
    """Leaves words such as pH and eGFR alone."""
    return text[0].upper() + text[1:] if text[:2].islower() else text
