"""Priors that the analyst leaves out, scaled by the data.

This is Bambi's rule for a Normal regression (Capretto et al. 2022). Bambi's own code gives other families, and any
formula for a spread, the same priors whatever the outcome's unit, so here the rule is applied on each link's scale.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesbrief.config.distribution import Distribution
from bayesbrief.data.tally import Tally
from bayesbrief.models.custom_draft import Draft
from bayesbrief.models.custom_priors import Prior
from bayesbrief.models.custom_terms import Slot

USUAL, WIDE = 2.5, 5  # in SDs of the outcome, or units of a link, per SD of a column
SPREADS = ("sigma", "b")
TYPICAL_SHAPE = 10  # of nu, alpha and kappa
OFFSET_SD = 0.01


@dataclass(frozen=True)
class Scale:
    """Of a parameter's linear predictor."""

    centre: float
    unit: float


def automatic_priors(draft: Draft, reach: float = USUAL) -> dict[Slot, Prior]:
    mean, sd = _mean_and_sd(draft)
    typical_values = dict.fromkeys(SPREADS, sd) | {draft.parent: mean}
    priors = {}
    for slot in draft.free:
        if slot.term is None and not slot.is_level:
            priors[slot] = _of_constant(slot.parameter, sd)
            continue
        parameter = draft.parent if slot.term is None else slot.parameter
        link, terms = draft.links[parameter], [each for each in draft.slots if each.parameter == parameter]
        if draft.thresholds:
            scale = Scale(0, 1)
        else:
            typical = typical_values.get(parameter, TYPICAL_SHAPE)
            scale = Scale(_on_link(link, typical, sd), sd if link.name == "identity" else 1)
        has_level = bool(draft.thresholds) or any(each.is_level for each in terms)
        priors[slot] = _of_term(slot, terms, scale, reach, has_level, draft.rows.weights)
    return {slot: Prior(prior, f"{_text(prior)}, automatic") for slot, prior in priors.items()}


def wide_priors(draft: Draft, given: dict[Slot, Prior]) -> dict[Slot, Prior]:
    """They leave the estimate to the data. Those of shape parameters stay, as does one that pins an offset."""
    wide = automatic_priors(draft, WIDE)
    replaced = (draft.parent, "threshold", *SPREADS)
    return {
        slot: wide[slot] if slot.parameter in replaced and not _pins_offset(draft, slot, prior) else prior
        for slot, prior in given.items()
    }


def cancelling_priors(missing: dict[Draft, dict[Slot, Prior]], tested: set[Draft]) -> dict[Draft, dict[Slot, Prior]]:
    """Those that cancel in the Bayes factor: models on both sides leave them out, and all get the widest."""
    alike: dict[tuple, list[tuple[Draft, Slot]]] = defaultdict(list)
    for draft, priors in missing.items():
        for slot in priors:
            alike[slot.path, draft.spec.likelihood, draft.links[slot.parameter].name].append((draft, slot))
    shared: dict[Draft, dict[Slot, Prior]] = {draft: {} for draft in missing}
    for uses in alike.values():
        is_on_both_sides = len({draft in tested for draft, _ in uses}) == 2
        if is_on_both_sides and len({tuple(slot.levels) for _, slot in uses}) == 1:
            widest = max((missing[draft][slot] for draft, slot in uses), key=lambda prior: _width(prior.distribution))
            for draft, slot in uses:
                shared[draft][slot] = widest
    return shared


def _mean_and_sd(draft: Draft) -> tuple[float, float]:
    """Rates and counts gain half an event, which keeps their links finite."""
    rows = draft.rows
    tally = Tally.of(np.log(rows.y) if draft.spec.likelihood == "lognormal" else rows.y, rows.weights)
    sd = tally.sd * np.sqrt(1 - 1 / tally.n)
    if draft.spec.is_density:
        return tally.mean, sd
    trials = rows.weights @ rows.trials
    return (tally.mean * tally.n + 0.5) / (trials + 1), sd * tally.n / trials


def _on_link(link: Any, typical: float, sd: float) -> float:
    """A log link cannot reach a mean below 0, so the spread stands in for it."""
    return link.link(np.array([sd if link.name == "log" and typical <= 0 else typical], float)).item()


def _of_constant(parameter: str, sd: float) -> Distribution:
    if parameter in SPREADS:
        return Distribution("HalfStudentT", {"nu": 4, "sigma": sd})
    if parameter == "nu":
        return Distribution("Gamma", {"alpha": 2, "beta": 0.1})
    return Distribution("HalfCauchy", {"beta": 1})


def _of_term(
    slot: Slot, terms: list[Slot], scale: Scale, reach: float, has_level: bool, weights: np.ndarray
) -> Distribution:
    def means(term: Slot) -> np.ndarray:
        return np.average(term.values, axis=0, weights=weights)

    centre = scale.centre - sum(means(term).item() for term in terms if term.is_offset)
    # Without an intercept, the other terms must reach the outcome's level themselves.
    width = reach * (scale.unit if has_level else scale.unit + abs(centre))

    def widths(term: Slot) -> np.ndarray:
        spreads = np.sqrt(np.average((term.values - means(term)) ** 2, axis=0, weights=weights))
        return width / np.where(np.ptp(term.values, axis=0) > 0, spreads, 1)

    if slot.varies:
        return Distribution("Normal", {"mu": 0, "sigma": Distribution("HalfNormal", {"sigma": widths(slot).max()})})
    if not slot.is_level:
        sigma: Any = widths(slot) if slot.values.shape[1] > 1 else widths(slot).item()
        return Distribution("Normal", {"mu": 0, "sigma": sigma})
    # The level is that where every column is 0, which the slopes can carry far from the data.
    slopes = [term for term in terms if not (term.is_level or term.is_offset or term.varies)]
    carried = sum(np.sum((widths(term) * means(term)) ** 2) for term in slopes)
    return Distribution("Normal", {"mu": centre, "sigma": float(np.sqrt(width**2 + carried))})


def _pins_offset(draft: Draft, slot: Slot, prior: Prior) -> bool:
    """`log(exposure)` with a slope fixed at 1 defines what is estimated, and is no belief."""
    is_logged = draft.links[slot.parameter].name == "log" and slot.path[-1].startswith("log(") and not slot.varies
    mu, sigma = (np.asarray(prior.distribution.arguments.get(name, np.nan)) for name in ("mu", "sigma"))
    return is_logged and bool(np.all((mu == 1) & (sigma <= OFFSET_SD)))


def _width(distribution: Distribution) -> float:
    sigma = distribution.arguments.get("sigma", 0)
    return _width(sigma) if isinstance(sigma, Distribution) else float(np.max(sigma))


def _text(value: Any) -> str:
    if isinstance(value, Distribution):
        return f"{value.name}({', '.join(map(_text, value.arguments.values()))})"
    return " to ".join(dict.fromkeys(f"{end:.3g}" for end in (np.min(value), np.max(value))))
