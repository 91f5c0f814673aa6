"""What the analyst asks of a plan, checked and turned into a planner."""

from dataclasses import dataclass, field

from bayesbrief.config.analysis import Analysis, Wording
from bayesbrief.config.messages import validate
from bayesbrief.config.prior import Prior
from bayesbrief.config.rope import parse_rope
from bayesbrief.config.strict import RawSettings
from bayesbrief.data.groups import baseline_first
from bayesbrief.errors import InputError
from bayesbrief.planning.basis import Basis
from bayesbrief.planning.pilot import DEALT, Pilot, fit_pilot
from bayesbrief.planning.sizes import Planner
from bayesbrief.results.study_size import SizePlan

COMPARES = {"group", "group_columns", "predictor", "target", "before", "visit"}
WITHOUT_A_PILOT = {*Wording.model_fields, "allocation", "baseline", "prior"}
MOST_ARMS = 100


@dataclass(frozen=True)
class Request:
    """`settings` are config keys; the other fields are the options of `bayesbrief plan`."""

    settings: RawSettings = field(default_factory=dict)
    file: str | None = None
    rate: float | None = None
    mean: float | None = None
    sd: float | None = None
    effect: str | None = None
    arms: int | None = None
    per_day: float | None = None

    def plan(self) -> SizePlan:
        planner, pilot = self.planner()
        return planner.plan(self._stated_effect(planner.basis), pilot.size if pilot else None)

    def planner(self) -> tuple[Planner, Pilot | None]:
        analysis = self._analysis()
        pilot = fit_pilot(analysis) if self._has_pilot else None
        basis = pilot.basis if pilot else self._stated_basis()
        if analysis.rope and parse_rope(analysis.rope).is_relative and basis.baseline is None:
            raise InputError("`rope` is a share of the baseline, so --mean is needed too.")
        if analysis.rope and parse_rope(analysis.rope).ratios and (basis.baseline or 0) < 0:
            raise InputError("`rope` gives ratios, which mean nothing below 0. Give it in the outcome's units.")
        per_day = self.per_day or (pilot.per_day if pilot else None)
        return Planner(basis, analysis, self._shares(analysis, pilot), per_day), pilot

    @property
    def _has_pilot(self) -> bool:
        return bool(self.file) or "database" in self.settings

    def _analysis(self) -> Analysis:
        sources = [self._has_pilot or None, self.rate, self.mean if self.sd is None else self.sd]
        if sum(each is not None for each in sources) != 1:
            raise InputError("Say what is known of the outcome, in one way: --rate, --mean and --sd, or a pilot file.")
        usable = WITHOUT_A_PILOT | ({"focus"} if self.settings.get("focus") == "average" else set())
        if not self._has_pilot and (unused := sorted(self.settings.keys() & Analysis.model_fields.keys() - usable)):
            raise InputError(f"`{unused[0]}` needs a pilot file. Give one, or leave it out.")
        dealt = {} if self.settings.keys() & COMPARES else {"group": DEALT}
        source = {"data": self.file} if self.file else {}
        stand_ins = {} if self._has_pilot else {"data": "none", "outcome": "outcome"}
        analysis = validate(Analysis, self.settings | dealt | source | stand_ins)
        if not (analysis.rope or self.effect):
            raise InputError("Give --rope, the smallest difference that matters, or else --effect.")
        if analysis.models or analysis.outcomes or analysis.prior != Prior(effect_scale=analysis.prior.effect_scale):
            raise InputError("A plan is for one outcome and the built-in models; `prior` can only set `effect_scale`.")
        if dealt and analysis.cumulative:
            raise InputError("Running totals cannot be dealt to arms at random. Give --group.")
        return analysis

    def _stated_basis(self) -> Basis:
        if self.rate is not None:
            return Basis.of_rate(self.rate)
        if self.sd is None:
            raise InputError("--mean needs --sd, the standard deviation of single values.")
        return Basis.of_measurement(self.mean, self.sd)

    def _shares(self, analysis: Analysis, pilot: Pilot | None) -> tuple[float, ...]:
        if pilot and not pilot.basis.has_arms:
            if self.arms:
                raise InputError("--arms is for separate groups, and the pilot has none. Leave it out.")
            return (1.0,)
        if not (planned := analysis.allocation):
            arms = self.arms or (pilot.arms if pilot else 2)
            if not 2 <= arms <= MOST_ARMS:
                raise InputError(f"--arms is {arms}. It counts the baseline too, and runs from 2 to {MOST_ARMS}.")
            return (1 / arms,) * arms
        if len(planned) < 2 or self.arms not in (None, len(planned)):
            raise InputError("`allocation` must give a share to every arm, as in {control: 9, new: 1}.")
        labels = baseline_first(list(planned), analysis.baseline, None)
        return tuple(planned[label] / sum(planned.values()) for label in labels)

    def _stated_effect(self, basis: Basis) -> float | None:
        """Written as a ROPE is, with a sign."""
        if self.effect is None:
            return None
        text, is_rate = self.effect.strip(), basis.scale == "proportion"
        try:
            size = parse_rope(text.removeprefix("-"))
            _, high = size.around_zero(is_rate, basis.baseline or 0.0)
        except InputError:
            size = None
        if size is None or size.ratios:
            form = '"0.5 points"' if is_rate else "a number"
            share = '"5% of baseline"' if basis.baseline else '"5% of baseline" with --mean'
            raise InputError(f"--effect is '{text}'. Write a size other than 0: {form}, or {share}.")
        return -high if text.startswith("-") else high
