"""Page one's three short answers, and what follows from them."""

from dataclasses import dataclass

from bayesbrief.records import Record
from bayesbrief.report.words import headline
from bayesbrief.report.words.numbers import chance, counted, listed, odds, rough, strength
from bayesbrief.report.words.voice import Voice
from bayesbrief.verdict import CLAIMS, LOG_STRONG, is_real, side_of

VERDICT_WORDS = {
    "withheld": "No answer yet",
    "mixed": "Mixed",
    "negligible": "Too small to matter",
    "matters": "Big enough to matter",
    "different": "Different",
    "leaning": "Too early to call",
    "unsettled": "Not settled",
}
LOPSIDED = 5


@dataclass(frozen=True)
class Answer:
    question: str
    short: str
    reason: str


def three_answers(voice: Voice, comparison: Record) -> list[Answer]:
    questions = f"Is there a {voice.difference}?", "Is it big enough to matter?", "How sure are we?"
    if comparison["verdict"] == "withheld":
        return [Answer(question, "Cannot say", "") for question in questions]
    answers = _existence(voice, comparison), _size(voice, comparison), _certainty(voice, comparison)
    return [Answer(question, *answer) for question, answer in zip(questions, answers, strict=True)]


def _existence(voice: Voice, comparison: Record) -> tuple[str, str]:
    verdict, way = comparison["verdict"], headline.direction(comparison["estimate"])
    group = voice.quoted(comparison["group"])
    found = f"Results were {way} " + {"one_sample": "than the target", "regression": f"as {group} rose"}.get(
        voice.design, f"for {group}"
    )
    if verdict in CLAIMS:
        return "Yes", f"{found}, by more than chance explains."
    if verdict == "mixed":
        return "Yes, both ways", f"{found} in the typical case, and the opposite on average."
    if verdict in ("leaning", "unsettled") and len(voice.results["comparisons"]) > 1 and _groups_differ(voice):
        return "Yes, among the groups", f"But no group differs clearly from {voice.baseline(comparison)}."
    if verdict == "leaning":
        return "Too early to call", f"{found}, but chance could still explain that."
    if verdict == "negligible":
        return (
            ("Yes, a tiny one", f"{found}, but barely.")
            if is_real(comparison)
            else ("None that matters", "A very small one is still possible.")
        )
    if headline.average_is_clear(comparison) and headline.averages_differ(comparison):
        short = "Only on average" if headline.only_average_differs(comparison) else "Perhaps on average"
        return short, "The gap comes from the more extreme values, not from the typical case."
    if headline.shows_no_sign(comparison):
        return "No sign so far", "That is not proof that there is none."
    return "Not settled", f"The data fit both a {voice.difference} and none."


def _size(voice: Voice, comparison: Record) -> tuple[str, str]:
    if comparison["rope_is_conventional"]:
        return "Not judged", "Nobody has yet said what size would matter."
    low, high = comparison["rope"]
    bar = f"To matter, it must reach {voice.gap(high)}" + (
        " either way" if high == -low else f" higher or {voice.gap(low)} lower"
    )
    if comparison["verdict"] in ("matters", "negligible"):
        is_large = comparison["verdict"] == "matters"
        return "Yes" if is_large else "No", f"{bar}, and it {'does' if is_large else 'does not'}."
    if comparison["verdict"] == "mixed":
        return "It depends", f"{bar}; the typical case and the average disagree."
    if headline.only_average_differs(comparison):
        is_large = side_of(comparison["average"]["hdi"], comparison["rope"])
        return "On average, yes" if is_large else "Possibly", f"{bar}; the average {'does' if is_large else 'may'}."
    if comparison["p_in_rope"] > voice.settings["hdi_prob"]:
        reason = "the average is less certain" if comparison["average"] else "there are too few events to be sure"
        return "Not known yet", f"{bar}. That looks unlikely, but {reason}."
    beyond = chance(1 - comparison["p_in_rope"])
    return "Possibly", f"{bar}. If there is a {voice.difference}, the chance of that is {beyond}."


def _certainty(voice: Voice, comparison: Record) -> tuple[str, str]:
    verdict, log_bf10 = comparison["verdict"], comparison["log_bf10"]
    if verdict == "negligible" or log_bf10 is None:
        inside = comparison["p_in_rope"]
        short = "Sure" if inside >= 0.9 and verdict == "negligible" else "Fairly sure"
        return short, f"The chance that it is too small to matter is {chance(inside)}."
    if headline.only_average_differs(comparison):
        return (
            "Sure of the average",
            f"On that, {weighing(voice, comparison['average']['log_bf10']).replace('The', 'the', 1)}",
        )
    short = "Very sure" if strength(log_bf10) == "overwhelming" else "Sure"
    if verdict == "mixed":
        short = "Fairly sure" if not is_real(comparison) else "Sure"
    elif verdict not in CLAIMS:
        short = "Not sure"
    reason = weighing(voice, log_bf10, allowing=len(voice.results["comparisons"]) > 1)
    if comparison["is_fragile"]:
        reason += " But one group is too small to show how much it varies."
    return short, reason


def _groups_differ(voice: Voice) -> bool:
    return (voice.results["log_bf_any"] or 0) >= LOG_STRONG and not any(
        each["is_fragile"] for each in voice.results["comparisons"]
    )


def weighing(voice: Voice, log_bf10: float, allowing: bool = False) -> str:
    opening = "Allowing for the number of groups, the data" if allowing else "The data"
    if abs(log_bf10) < 0.1:
        return f"{opening} favour neither side."
    sides = f"a {voice.difference} over none" if log_bf10 > 0 else "“the same” over “different”"
    if voice.design == "regression" and log_bf10 < 0:
        sides = "“unlinked” over “linked”"
    return f"{opening} favour {sides} by {odds(log_bf10)}."


def what_follows(voice: Voice, comparison: Record) -> str | None:
    """Without `better` there is no recommendation, though there may be a next step."""
    verdict, better = comparison["verdict"], voice.settings["better"]
    if verdict == "withheld":
        return "Do not act on these data until the analyst has dealt with the problem above."
    if verdict == "mixed" or headline.only_average_differs(comparison):
        return "Decide which counts: the total, which follows the average, or the typical case."
    if verdict in ("leaning", "unsettled"):
        return f"Collect more before deciding. {forecast_sentence(voice) or ''}".strip()
    if not better:
        return None
    is_choice = voice.design == "groups" or (
        voice.design == "paired" and bool(voice.settings["group"]) and not voice.settings["visit"]
    )
    if verdict == "negligible":
        return (
            "Choose on cost or convenience: the results are as good as equal." if is_choice else "No action is needed."
        )
    is_gain, group = headline.is_good(comparison, better), voice.quoted(comparison["group"])
    quality = "better" if is_gain else "worse"
    if voice.design == "regression":
        return f"Higher values of {group} went with {quality} results. That alone does not show that they cause them."
    subject = "The result is" if voice.design == "one_sample" else f"{group} is"
    if not is_choice:
        return f"{subject} {quality} than {voice.baseline(comparison)}."
    if not is_gain:
        others = any(each["verdict"] in ("leaning", "unsettled") for each in voice.results["comparisons"])
        return f"{subject} worse: keep {voice.baseline(comparison)}" + (
            " while the other groups are unsettled." if others else "."
        )
    condition = "" if verdict == "matters" else " if the gain is worth the change"
    return f"{subject} better: choose it over {voice.baseline(comparison)}{condition}."


def forecast_sentence(voice: Voice) -> str | None:
    forecast = voice.results["forecast"]
    if not forecast:
        return None
    more = f"{rough(forecast['more'], 2)} more {voice.record_noun}{'s' * (forecast['more'] != 1)}"
    if forecast["is_enough"]:
        sizes = [group["n"] for group in voice.results["groups"]]
        is_lopsided = len(sizes) == 2 and max(sizes) > LOPSIDED * min(sizes)
        hint = " Fewer may do if they go to the smaller group." * is_lopsided
        return f"If there is a {voice.difference}, about {more} would give an 80% chance of settling it.{hint}"
    return f"Even {more} might not settle it, unless a larger size is named as the least that matters."


def further_findings(voice: Voice, comparison: Record) -> list[str]:
    """What the headline leaves out and a reader would want before acting."""
    if comparison["verdict"] == "withheld":
        return []
    findings = []
    share = comparison["share_of_baseline"]
    if comparison["verdict"] in CLAIMS and share and abs(share) < 0.99:
        findings.append(f"That is about {rough(100 * abs(share))}% of the level for {voice.baseline(comparison)}.")
    if headline.averages_differ(comparison) and "on average," not in comparison["headline"]:
        findings.append(headline.average_sentence(voice, comparison))
    if comparison["non_zero_share"] and not voice.is_rate:
        findings.append(_non_zero(voice, comparison))
    if len(voice.results["comparisons"]) > 1:
        findings += _other_groups(voice)
    return findings


def _non_zero(voice: Voice, comparison: Record) -> str:
    groups, shares = {group["label"]: group for group in voice.results["groups"]}, []
    for label in (comparison["group"], comparison["baseline"]):
        share, n = groups[label]["share_non_zero"], groups[label]["n"]
        percentage = f" ({rough(100 * share)}%)" if share < 0.99 else ""
        shares.append(f"{share * n:,.0f} of {n:,}{percentage} for {voice.quoted(label)}")
    gap = ", a real gap" if comparison["non_zero_share"]["verdict"] in CLAIMS else ", a gap that chance could explain"
    is_level = len({groups[comparison[role]]["share_non_zero"] for role in ("group", "baseline")}) == 1
    return f"The share of non-zero values was {' against '.join(shares)}{'' if is_level else gap}."


def _other_groups(voice: Voice) -> list[str]:
    comparisons = voice.results["comparisons"]
    kinds: dict[str, list[str]] = {}
    for each in comparisons:
        kind = (
            f"clearly {headline.direction(each['estimate'])}"
            if each["verdict"] in CLAIMS
            else VERDICT_WORDS[each["verdict"]].lower()
        )
        kinds.setdefault(kind, []).append(voice.quoted(each["group"]))
    parts = [
        f"{kind} for {listed(names) if len(names) <= 4 else counted(len(names), 'group')}"
        for kind, names in sorted(kinds.items())
    ]
    summary = f"Against {voice.baseline(comparisons[0])}, the result is {'; '.join(parts)}."
    if not voice.results["levels"]:
        return [summary]
    side = "lowest" if voice.settings["better"] == "lower" else "highest"
    top, group = max(
        zip(voice.results["levels"], voice.results["groups"], strict=True), key=lambda pair: pair[0][f"p_{side}"]
    )
    overall = voice.results["log_bf_any"]
    best = "best" if voice.settings["better"] else side
    clear = [each["group"] for each in comparisons if each["verdict"] in CLAIMS]
    is_unproven = clear and group["label"] not in (*clear, comparisons[0]["baseline"])
    doubt = f", though it does not yet differ clearly from {voice.baseline(comparisons[0])}" if is_unproven else ""
    return [
        summary,
        *([weighing(voice, overall).replace("The data", "Across all groups, the data")] if overall is not None else []),
        f"If the groups differ, {voice.quoted(group['label'])} is likeliest to be {best} "
        f"({chance(top[f'p_{side}'])}){doubt}.",
    ]
