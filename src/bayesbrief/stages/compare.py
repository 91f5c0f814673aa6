"""A fit judged by the analyst's standards: intervals, ROPE and verdicts. Quick, and free of PyMC."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from math import exp, log

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.rope import parse_rope
from bayesbrief.inference.posterior import Posterior
from bayesbrief.records import FORMAT_VERSION, Record, plain
from bayesbrief.results.fit import StoredPosterior
from bayesbrief.robustness.outlook import across_ropes, forecast
from bayesbrief.verdict import LOG_STRONG, Judge, log_multiplicity_odds

CARRIED = (
    "kind",
    "design",
    "inferred",
    "data",
    "rows",
    "covariates",
    "groups",
    "models",
    "inclusion",
    "loo_gain",
    "savage_dickey",
)
FROM_THE_POSTERIOR = (
    *("p_below_rope", "p_in_rope", "p_above_rope", "p_higher", "p_lower", "share_of_baseline", "prior_free_interval"),
    *("directions", "prior_needed", "one_sided", "non_zero_share", "curve"),
)


def compare(name: str, fit: Record, analysis: Analysis, today: date, further: Sequence[Record] = ()) -> Record:
    """`further` holds the alarms, each a code, a message and a level, that come from comparing with earlier runs."""
    labelled = {label.strip().casefold() for label in analysis.labels}
    found = [alarm for alarm in fit["alarms"] if (alarm["unless_labelled"] or "").casefold() not in labelled - {""}]
    raised = [
        *(_without(alarm, "unless_labelled") for alarm in found),
        *further,
        *_age(fit, analysis, today),
        *_cross_check(fit),
    ]
    alarms = [alarm for alarm in raised if alarm["code"] not in analysis.ignore]
    problem = " ".join(alarm["message"] for alarm in alarms if alarm["level"] == "withhold") or None
    judges = [_judge(contrast, fit, analysis, problem) for contrast in fit["contrasts"]]
    comparisons = [
        _comparison(contrast, judge, analysis) for contrast, judge in zip(fit["contrasts"], judges, strict=True)
    ]
    lead, judge = fit["contrasts"][fit["lead"]], judges[fit["lead"]]
    is_open = comparisons[fit["lead"]]["verdict"] in ("leaning", "unsettled")

    def judged(entries: list[Record]) -> list[Record]:
        return [
            _without(entry, "evidence") | (judge(entry["evidence"]) if entry["evidence"] else {}) for entry in entries
        ]

    levels = [
        _without(level, "posterior") | _interval(level["posterior"], analysis.hdi_prob) for level in fit["levels"]
    ]
    return plain(
        {
            "format_version": FORMAT_VERSION,
            "name": name,
            "status": "ok",
            "produced": today.isoformat(),
            "comparisons": comparisons,
            "lead": fit["lead"],
            "alarms": [_without(alarm, "level") for alarm in alarms if alarm["level"] != "note"],
            "notes": [_without(alarm, "level") for alarm in alarms if alarm["level"] == "note"],
            "ignored": [_without(alarm, "level") for alarm in raised if alarm["code"] in analysis.ignore],
            **{key: fit[key] for key in CARRIED},
            "log_bf_any": fit["log_bf_any"],
            "classical": fit["classical"],
            "coefficients": [
                _without(row, "posterior") | _interval(row["posterior"], analysis.hdi_prob)
                for row in fit["coefficients"]
            ],
            "sensitivity": {
                "prior_widths": judged(fit["prior_widths"]),
                "variants": judged(fit["variants"]),
                "ropes": across_ropes(lead["evidence"], judge, comparisons[fit["lead"]]["rope"])
                if fit["checks"]
                else None,
            },
            "forecast": forecast(lead["evidence"], judge, fit["rows"]["observations"]) if is_open else None,
            "looks": judged(fit["looks"]),
            "segments": [
                {key: each.get(key) for key in ("label", "n", "estimate", "hdi")} for each in judged(fit["segments"])
            ],
            "levels": levels,
            "checks": fit["checks"],
            "plots": {
                "groups": fit["groups_as_modelled"],
                "dots": fit["dots"],
                "x": fit["x_shown"],
                "grid": fit["grid"],
            },
            "settings": analysis.model_dump(mode="json", by_alias=True),
            "stated_settings": analysis.stated,
            "versions": fit["versions"],
        }
    )


def _judge(contrast: Record, fit: Record, analysis: Analysis, problem: str | None) -> Judge:
    rope = None
    if analysis.rope:
        rope = parse_rope(analysis.rope).around_zero(
            fit["inferred"]["kind"] == "binary", contrast["levels"]["baseline"]
        )
    odds = log_multiplicity_odds(len(fit["contrasts"]))
    return Judge(analysis.hdi_prob, rope, analysis.focus is not None, odds, problem)


def _comparison(contrast: Record, judge: Judge, analysis: Analysis) -> Record:
    evidence = contrast["evidence"]
    judged = judge(evidence)
    rope = judge.rope or (-contrast["conventional_rope"], contrast["conventional_rope"])
    named = {key: contrast[key] for key in ("group", "baseline", "estimand", "levels")}
    named |= judged | {"rope": rope, "rope_is_conventional": judge.rope is None}
    if evidence["problem"]:
        return named | dict.fromkeys(FROM_THE_POSTERIOR) | {"quantities": {}}
    posterior = _posterior(evidence["posterior"])
    below, above = posterior.p_below(rope[0]), posterior.p_above(rope[1])
    levels, share = contrast["levels"], contrast["non_zero_share"]
    has_percentage = contrast["has_true_zero"] and levels["baseline"] > 0 and contrast["estimand"] != "slope"
    return {
        **named,
        "p_below_rope": below,
        "p_in_rope": max(0.0, 1 - below - above),
        "p_above_rope": above,
        "p_higher": posterior.p_above(0),
        "p_lower": posterior.p_below(0),
        "share_of_baseline": judged["estimate"] / levels["baseline"] if has_percentage else None,
        "prior_free_interval": evidence["prior_free"]
        and [end if abs(end) < 1e299 else None for end in evidence["prior_free"]],
        **_from_bayes_factor(judged["log_bf10"], contrast, posterior, analysis),
        "quantities": {name: _interval(each, judge.hdi_prob) for name, each in contrast["quantities"].items()},
        "non_zero_share": share and _without(replace(judge, rope=None)(share), "average"),
        "curve": posterior.curve().model_dump(),
    }


def _from_bayes_factor(log_bf10: float | None, contrast: Record, posterior: Posterior, analysis: Analysis) -> Record:
    if log_bf10 is None:
        return {"directions": None, "prior_needed": None, "one_sided": None}
    prior = contrast["prior_p_difference"]
    differs = _probability(log_bf10 + log(prior / (1 - prior)))
    one_sided = (
        None
        if contrast["log_side_ratio"] is None
        else {
            "hypothesis": analysis.hypothesis,
            "log_bf10": log_bf10 + contrast["log_side_ratio"],
        }
    )
    return {
        "directions": {
            "higher": differs * posterior.p_above(0),
            "equal": 1 - differs,
            "lower": differs * posterior.p_below(0),
        },
        # The smallest prior probability of a difference at which its posterior odds reach 10 to 1.
        "prior_needed": _probability(LOG_STRONG - log_bf10),
        "one_sided": one_sided,
    }


def _probability(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 700)))


def _interval(record: Record, hdi_prob: float) -> Record:
    posterior = _posterior(record)
    return {"estimate": posterior.median, "hdi": posterior.hdi(hdi_prob)}


def _without(record: Record, key: str) -> Record:
    return {name: value for name, value in record.items() if name != key}


def _age(fit: Record, analysis: Analysis, today: date) -> list[Record]:
    if analysis.max_age_days is not None and (problem := fit["data"]["date_problem"]):
        return [{"code": "old_data", "message": f"The age of the data is unknown. {problem}", "level": "warning"}]
    if analysis.max_age_days is None or not fit["data"]["runs_to"]:
        return []
    age = (today - date.fromisoformat(fit["data"]["runs_to"])).days
    message = f"The data are {age} days old; the limit is {analysis.max_age_days}. Check that new data still arrive."
    return [{"code": "old_data", "message": message, "level": "warning"}] if age > analysis.max_age_days else []


def _cross_check(fit: Record) -> list[Record]:
    """Doubts about models that carry weight, short of those that withhold a verdict."""
    probability = {model["name"]: model["probability"] or 0 for model in fit["models"]}
    if len(fit["contrasts"]) > 1 and not fit["levels"]:
        message = "The test of all groups at once failed its checks, so the chances of being best are left out."
        return [{"code": "cross_check", "message": message, "level": "warning"}]
    for pair in fit["savage_dickey"]:
        carries_weight = probability[pair["larger"]] + probability[pair["smaller"]] > 0.1
        if pair["agrees"] is False and carries_weight and abs(pair["log_bf10"] - pair["bridge_log_bf10"]) > 1:
            message = "Two ways of weighing the evidence disagree. Have a statistician read the appendix."
            return [{"code": "cross_check", "message": message, "level": "warning"}]
    return []


def _posterior(record: Record) -> Posterior:
    return Posterior.from_stored(StoredPosterior(**record))
