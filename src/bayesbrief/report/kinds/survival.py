"""Words for times to an event."""

from typing import TYPE_CHECKING

from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.sentences.outcomes import Likelihood, of_levels, of_slope
from bayesbrief.report.words.numbers import decimals_for, fixed, listed, rough
from bayesbrief.report.words.voice import Voice, shorten
from bayesbrief.results.comparison import AnyComparison, Compared, Comparison
from bayesbrief.results.models import ModelRow
from bayesbrief.results.verdict import CLAIMS

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture

LONGEST_VALUE = 30
LIKELIHOODS = {"piecewise_exponential": Likelihood("piecewise exponential", "hazards that vary over time")}

OPENINGS = of_levels("Counting {period}, {outcome}", "averaged")
OF_SLOPE = of_slope("average {outcome}, counting {period}")
PERIOD: Slot = {"unit": "only the first {horizon}", "": "time only up to {horizon}"}
_RANGE = "(likely range: {low} to {high})."
HAZARD_RATIO: Slot = {
    "slope": "{when}, with each such step the event was about {ratio} times as likely " + _RANGE,
    "": "{when}, the event was about {ratio} times as likely for {group} as for {baseline} " + _RANGE,
}
WHEN: Slot = {"effect_varies": "Averaged over the whole follow-up", "": "At any given moment"}
READ_AS: Slot = {
    "status": "Times run until an event: “{event}” in {status} means that it happened, and {others} that it had not "
    "happened by then (as for {censored:,.0f} of {n:,}).",
    "": "Times run until an event, and every event was seen.",
}
METHODS = (
    "Hazards were the pooled hazard times a factor that is constant within each of several periods, and the effect "
    "was either constant or changed between periods. The estimate is the difference in restricted mean time without "
    "the event, up to {horizon}. The hazard ratio is from the constant-effect model of the whole follow-up."
)
CURVES: Slot = {
    "slope": "Each curve is the share still without the event, at low to high values of {group}. The answer counts up "
    "to the upright line.",
    "": "Each curve is the share still without the event. The answer counts up to the upright line.",
}

_DEPENDS = "So the answer depends on how far one looks, and no single ratio describes it."
_CROSSINGS = {
    "ahead_first": "at first '{group}' has had fewer events than '{baseline}', and later more",
    "behind_first": "at first '{group}' has had more events than '{baseline}', and later fewer",
    "slope": "the link with the predictor runs one way at first, and the other way later",
}
FINDINGS = {
    "censoring": {
        "": "'{column}' seems to say that in some rows the event had not yet happened, so that the true time is longer "
        "than the one recorded. Taking those times as final can reverse the answer. Set {fixes[0]}. If every time is "
        "final, set {fixes[1]}."
    },
    "crossing_curves": {case: f"The curves cross: {how}. {_DEPENDS}" for case, how in _CROSSINGS.items()},
    "effect_varies": {
        "time": "An effect that changes over time fits better than a constant one; the answer allows for that."
    },
}


class TimeVoice(Voice):
    findings = FINDINGS
    likelihoods = LIKELIHOODS

    def openings(self, comparison: Compared) -> Slot:
        return OF_SLOPE if self.relation == "slope" else OPENINGS

    def own_values(self, comparison: Compared) -> dict[str, object]:
        return {"period": say(PERIOD, "unit" if self.settings.unit else None, horizon=self.horizon_in_words)}

    def way(self, difference: float) -> str:
        return "longer" if difference > 0 else "shorter"

    def further_sentences(self, comparison: Comparison) -> list[str]:
        codes = {each.code for each in (*self.results.alarms, *self.results.ignored, *self.results.notes)}
        if comparison.verdict not in CLAIMS or not (found := comparison.ratio) or "crossing_curves" in codes:
            return []
        if found.estimate is None or found.hdi[0] is None or found.hdi[1] is None:
            return []
        ratio, low, high = (each**self.step for each in (found.estimate, found.hdi[0], found.hdi[1]))
        decimals = decimals_for((low, high))
        numbers = {"ratio": fixed(ratio, decimals), "low": fixed(low, decimals), "high": fixed(high, decimals)}
        return [say(HAZARD_RATIO, self.relation, when=say(WHEN, *codes), **numbers, **self.names(comparison))]

    @property
    def outcome(self) -> str:
        return self.settings.outcome_name or f"“{self.outcome_name}”"

    @property
    def heading(self) -> str:
        return f"{self.outcome_name} (average up to {self.horizon_in_words})"

    @property
    def read_as(self) -> str:
        if not (status := self.results.stated_settings.get("status")):
            return say(READ_AS)
        groups, others = self.results.groups, self.layout.facts["censored_values"]
        assert isinstance(others, list)
        return say(
            READ_AS,
            "status",
            event=shorten(str(self.results.inferred.event), LONGEST_VALUE),
            status=self.quoted(str(status)),
            others=listed([f"“{shorten(str(value), LONGEST_VALUE)}”" for value in others] or ["any other value"], 10),
            censored=sum(group.totals["censored"] for group in groups if group.totals),
            n=sum(group.n for group in groups),
        )

    @property
    def methods(self) -> str:
        return say(METHODS, horizon=self.horizon_in_words)

    @property
    def centre(self) -> str:
        return "average time"

    @property
    def effect_name(self) -> str:
        return "Minus the log hazard ratio, up to the horizon"

    def model_traits(self, model: ModelRow) -> list[str]:
        if model.name.startswith("changing_effect"):
            return ["effect changes over time"]
        return ["constant effect" if model.means == "separate" else "same curve"]

    @property
    def observed_table(self) -> tuple[list[str], list[list[str]]]:
        headings = ["Group", "Subjects", "Events", "Censored", "Median", f"Mean up to {self.horizon_in_words}"]
        rows = []
        for group in self.results.groups:
            counts = [f"{count:,.0f}" for count in (group.n, *(group.totals or {}).values())]
            median = "–" if group.median is None else rough(group.median, 4)
            rows.append([self.name(group.label), *counts, median, rough(group.mean, 4)])
        return headings, rows

    @property
    def simulated(self) -> str:
        return "times up to the horizon"

    def picture(self, comparison: AnyComparison) -> tuple[Picture, str]:
        from bayesbrief.report.figures.observations import with_caveat
        from bayesbrief.report.figures.survival import survival_figure

        caption = say(CURVES, self.relation, **self.names(comparison))
        return survival_figure(self, self.horizon, comparison), with_caveat(self, caption)

    @property
    def horizon(self) -> float:
        horizon = self.layout.facts["horizon"]
        assert isinstance(horizon, int | float)
        return horizon

    @property
    def horizon_in_words(self) -> str:
        return f"{rough(self.horizon, 4)} {self.settings.unit or ''}".strip()


VOICE = TimeVoice
