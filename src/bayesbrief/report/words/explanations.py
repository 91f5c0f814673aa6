"""The sentences of the pages after the first."""

from math import log

from bayesbrief.records import Record
from bayesbrief.report.words.answers import VERDICT_WORDS
from bayesbrief.report.words.numbers import counted, listed, rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.verdict import CLAIMS, LOG_STRONG, side_of

LIKELIHOODS = {
    "normal": ("Normal", "no outliers"),
    "student_t": ("Student-t", "some outliers"),
    "laplace": ("Laplace", "some outliers"),
    "gamma": ("Gamma", "skewed values"),
    "poisson": ("Poisson", "chance variation only"),
    "negative_binomial": ("Negative binomial", "extra variation"),
    "bernoulli": ("Bernoulli", "yes or no"),
    "categorical": ("Categorical", "down, same or up"),
}
LOO_TIE = 4  # a smaller difference in elpd is a tie, whatever its standard error


def model_in_words(voice: Voice, model: Record) -> str:
    if voice.settings["models"]:
        return model["name"]
    models, differs = voice.results["models"], model["means"] == "separate"
    centre = "rate" if voice.results["kind"] != "continuous" else "centre"
    parts = [f"{'Different' if differs else 'Same'} {centre}"]
    if voice.design != "groups":
        without, present = {"regression": ("No link", "A link"), "one_sample": ("On target", "Off target")}.get(
            voice.design, ("No change", "A change")
        )
        parts = [present if differs else without]
    if len({each["spreads"] for each in models}) > 1:
        parts.append(f"{'different' if model['spreads'] == 'separate' else 'same'} spread")
    if len({each["likelihood"] for each in models}) > 1:
        parts.append(LIKELIHOODS[model["likelihood"]][1])
    return ", ".join(parts)


def sound_models(voice: Voice) -> list[Record]:
    return [model for model in voice.results["models"] if not model["problem"]]


def tied_on_prediction(models: list[Record]) -> int:
    """How many others are tied with the best."""
    return sum(_is_tie(model["elpd_diff"], model["elpd_diff_se"]) for model in models) - 1


def _is_tie(elpd_difference: float, error: float) -> bool:
    return abs(elpd_difference) < max(LOO_TIE, 2 * error)


def rests_on_averages(voice: Voice) -> bool:
    """Whether the verdict comes from Normal models alone, whichever of the listed models is the most probable."""
    return voice.results["log_bf_any"] != voice.results["inclusion"]["difference"] and any(
        model["likelihood"] != "normal" for model in voice.results["models"]
    )


def disagreement(voice: Voice, comparison: Record) -> str | None:
    """Why the Bayes factor, the interval and cross-validation point different ways, when they do."""
    log_bf10, excludes_zero = comparison["log_bf10"], side_of(comparison["hdi"])
    if log_bf10 is None:
        return None
    reasons, noun = [], voice.difference
    if excludes_zero and log_bf10 < LOG_STRONG:
        adjusted = ", which here also allows for the number of groups," if len(voice.results["comparisons"]) > 1 else ""
        reasons.append(
            f"The interval leaves out zero but the Bayes factor{adjusted} is short of 10, because the interval takes a "
            f"{noun} for granted and asks its size, while the Bayes factor asks whether one is needed at all."
        )
    elif comparison["is_fragile"]:
        reasons.append(
            "The Bayes factor passes 10 but no difference is claimed, because it falls short once the small group is "
            "allowed to vary far more than its few rows show."
        )
    elif not excludes_zero and log_bf10 > log(3):
        reasons.append(
            f"The Bayes factor leans towards a {noun} but the interval still takes in zero, because so few rows "
            "leave its size, and even its direction, uncertain."
        )
    gain, overall = voice.results["loo_gain"], voice.results["inclusion"]["difference"]
    if gain and overall is not None and not rests_on_averages(voice):
        if _is_tie(gain["elpd"], gain["se"]) and abs(overall) > log(3):
            side = f"a {noun}" if overall > 0 else "the simpler explanation"
            reasons.append(
                f"Cross-validation (LOO) calls it a tie while the Bayes factor favours {side}, because LOO asks only "
                "how well single new cases are predicted, and that changes little either way."
            )
        elif gain["elpd"] * overall < 0:
            reasons.append(
                "Cross-validation (LOO) and the Bayes factor rank the explanations in opposite orders, because the "
                f"Bayes factor also charges for every size of {noun} that the prior allowed and the data ruled out."
            )
    return " ".join(reasons) or None


def variant_in_words(voice: Voice, variant: Record) -> str:
    if variant["change"] == "likelihood":
        name, words = LIKELIHOODS[variant["likelihood"]]
        return f"Assuming {words} ({name} models only)"
    if variant["change"] == "without_rows":
        most = "the" if variant["count"] == 1 else f"the {variant['count']}"
        noun = voice.record_noun + "s" * (variant["count"] > 1)
        return f"Without {most} most influential {noun} ({listed(variant['rows'])})"
    return {"default_priors": "With the built-in models and priors", "with_absurd_value": "With the absurd value kept"}[
        variant["change"]
    ]


def tipping_points(voice: Voice, comparison: Record) -> str:
    sensitivity, verdict = voice.results["sensitivity"], comparison["verdict"]
    turns: dict[str, list[str]] = {}
    for side, word in ((-1, "narrower"), (1, "wider")):
        widths = [each for each in sensitivity["prior_widths"] if (each["factor"] - 1) * side > 0][::side]
        if moved := next((each for each in widths if each["verdict"] != verdict), None):
            turns.setdefault(_named(moved), []).append(f"with a prior {rough(moved['factor'] ** side)} times {word}")
    moved_by_change = {each["change"]: each for each in reversed(sensitivity["variants"]) if each["verdict"] != verdict}
    for variant in reversed(moved_by_change.values()):
        words = variant_in_words(voice, variant).partition(" (")[0]
        turns.setdefault(_named(variant), []).append(words[0].lower() + words[1:])
    becomes = "; and ".join(f"{name} {', or '.join(causes)}" for name, causes in turns.items())
    tried = counted(len(sensitivity["variants"]) + max(0, len(sensitivity["prior_widths"]) - 1), "change")
    opening = f"It would become {becomes}." if turns else f"It holds under the {tried} of assumption tried below."
    if not sensitivity["variants"] and not sensitivity["prior_widths"]:
        opening = "These models cannot be refitted quickly, so no other assumptions were tried."
    return f"The verdict is {_named(comparison)}. {opening} {_rope_tipping(voice, comparison)}".strip()


def _rope_tipping(voice: Voice, comparison: Record) -> str:
    ropes, hdi = voice.results["sensitivity"]["ropes"], comparison["hdi"]
    if comparison["verdict"] == "mixed":
        return ""
    turns = []
    if ropes["matters_below"] is not None and comparison["verdict"] in (*CLAIMS, "negligible"):
        turns.append(f"enough to matter if that takes less than {voice.gap(ropes['matters_below'], hdi)}")
    if ropes["negligible_above"] is not None:
        turns.append(f"too small to matter if that takes more than {voice.gap(ropes['negligible_above'], hdi)}")
    return f"The size is {', and '.join(turns)}." if turns else ""


def _named(judged: Record) -> str:
    return f"“{VERDICT_WORDS[judged['verdict']].lower()}”"


def fit_sentence(voice: Voice) -> str:
    """Whether the data's ranges are ones that the fitted model could produce."""
    raised = [alarm["code"] for alarm in (*voice.results["alarms"], *voice.results["ignored"])]
    if "bent_line" in raised:
        return "The line does not fit: the results follow a curve, so it runs above them in parts and below in others."
    misses = []
    for group in voice.results["checks"]["predictive"]:
        seen, expected = group["observed"], group["posterior"]
        width = expected[-1] - expected[0]
        if voice.counts_events:
            is_off = not expected[0] <= seen[2] <= expected[-1]
        else:
            is_off = max(abs(one - other) for one, other in zip(seen, expected, strict=True)) > 0.3 * width
        misses += [voice.quoted(group["label"]) if group["label"] else "the data"] * is_off
    if misses:
        return (
            f"The most probable model does not reproduce the range of {listed(misses)} closely. Its estimate of the "
            "centre can still be sound, but do not use it to predict single cases."
        )
    return "Data simulated from the most probable model look like the real data."
