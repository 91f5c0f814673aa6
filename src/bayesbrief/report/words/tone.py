"""Whether an answer is good, bad or open news. Each tone has a colour and a mark of its own."""

from typing import Literal

from bayesbrief.results.analysis import Results
from bayesbrief.results.comparison import Decision
from bayesbrief.results.experiment import ExperimentResults
from bayesbrief.results.settings import Settings
from bayesbrief.results.verdict import CLAIMS, Action, Verdict

type Tone = Literal["good", "bad", "open", "split", "same", "higher", "lower", "withheld"]

OF_ACTION: dict[Action, Tone] = {
    "adopt": "good",
    "keep": "bad",
    "wait": "open",
    "trade_off": "split",
    "either": "same",
    "fix_data": "withheld",
}
OF_VERDICT: dict[Verdict, Tone] = {
    "withheld": "withheld",
    "mixed": "split",
    "no_worse": "good",
    "negligible": "same",
    "leaning": "open",
    "unsettled": "open",
    "best_model": "good",
    "tied_models": "same",
}


def tone(results: Results | ExperimentResults) -> Tone:
    if isinstance(results, ExperimentResults):
        if action := results.decision.action:
            return OF_ACTION[action]
        return "withheld" if results.verdict == "withheld" else "open"
    if results.choice:
        misfits = results.ranking is not None and results.ranking.adequacy == "pattern"
        return "split" if misfits and results.verdict != "withheld" else OF_VERDICT[results.verdict]
    featured = results.comparisons[results.featured]
    if harmed_despite_advice(results):
        return "split"
    if featured.action and featured.action != "fix_data":
        return OF_ACTION[featured.action]
    return tone_of_verdict(featured, results.settings)


def harmed_despite_advice(results: Results) -> list[str]:
    """The segments that are clearly harmed by a group that could be chosen overall."""
    if results.comparisons[results.featured].action not in ("adopt", "either"):
        return []
    return [each.label or "" for each in results.segments if each.is_harmed]


def tone_of_verdict(decision: Decision, settings: Settings) -> Tone:
    if decision.verdict not in CLAIMS:
        return OF_VERDICT[decision.verdict]
    if settings.better:
        return "good" if decision.side == settings.good_side else "bad"
    return "higher" if decision.side > 0 else "lower"
