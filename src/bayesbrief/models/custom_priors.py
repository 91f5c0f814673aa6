"""The analyst's priors as Bambi's, with none left to Bambi's defaults, which do not suit Bayes factors."""

from collections.abc import Iterator
from typing import Any

import bambi as bmb
import numpy as np
import pymc as pm

from bayesbrief.config.distribution import LIMITS, PARAMETERS, Distribution, parse_distribution
from bayesbrief.config.user_model import Priors
from bayesbrief.errors import InputError, offer, private
from bayesbrief.models.custom_terms import Path, Slot
from bayesbrief.sources.reading import normalise

WIDE = 5  # in SDs of the outcome, or units of a link, per SD of a column
SCALES = ("sigma", "b")
OFFSET_SD = 0.01


def stated_priors(stated: Priors, slots: list[Slot]) -> tuple[dict[Slot, Distribution], dict[str, tuple[str, str]]]:
    """The prior of each slot, and their description by PyMC variable name."""
    given: dict[Slot, dict[Path, str]] = {slot: {} for slot in slots}
    for path, text in _flatten(stated):
        slot = next((slot for slot in slots if slot.is_called(path[: len(slot.path)])), None)
        if slot is None:
            key, choices = ".".join(path), [".".join(slot.key) for slot in slots]
            raise InputError(f"`priors` has '{key}', which the model lacks. {offer(key, choices, are_private=False)}")
        given[slot][path[len(slot.path) :]] = text

    priors, words = {}, {}
    for slot, own in given.items():
        key = ".".join(slot.key)
        if not own:
            plain = "Normal(0, 10)" if slot.term else "Gamma(2, 0.1)"
            example = "Normal(0, HalfNormal(5))" if slot.varies else plain
            nested = ": {".join(f'"{part}"' if "`" in part else part for part in slot.key)
            raise InputError(
                f"`priors` has nothing for '{key}', and a default prior would make the Bayes factor arbitrary. "
                f'State one, as in `{nested}: "{example}"{"}" * (len(slot.key) - 1)}`.'
            )
        texts = [own[()]] if () in own else _by_level(slot, own)
        priors[slot] = _joined(key, [_checked(slot, parse_distribution(text)) for text in texts])
        text = ", ".join(texts)
        words[slot.variable] = key, text
        if slot.varies:
            words[f"{slot.variable}_sigma"] = f"Spread of {key}", text
            words[f"{slot.variable}_offset"] = key, "Normal(0, 1) × spread"
    return priors, words


def wide_priors(
    stated: dict[Slot, Distribution], parent: str, links: dict[str, bmb.Link], mean: float, sd: float
) -> dict[Slot, Distribution]:
    """Priors scaled by the outcome's `mean` and `sd` that leave the estimate to the data.

    Those of shape parameters stay as stated, as does one that pins an offset.
    """
    priors = dict(stated)
    for parameter, typical in ((parent, mean), *((scale, sd) for scale in SCALES)):
        slots = [slot for slot in stated if slot.parameter == parameter]
        if len(slots) == 1 and slots[0].term is None:
            priors[slots[0]] = Distribution("HalfNormal", {"sigma": WIDE * sd})
        elif slots:
            link = links[parameter]
            free = [slot for slot in slots if not _pins_offset(slot, stated[slot], link.name)]
            centre = link.link(np.array([typical])).item()
            priors |= _wide_terms(free, centre, sd if link.name == "identity" else 1, slots)
    return priors


def for_bambi(priors: dict[Slot, Distribution]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for slot, distribution in priors.items():
        *outer, name = slot.path
        (nested.setdefault(outer[0], {}) if outer else nested)[name] = _to_bambi(distribution)
    return nested


def _wide_terms(free: list[Slot], centre: float, unit: float, slots: list[Slot]) -> dict[Slot, Distribution]:
    intercept = next((slot for slot in free if slot.path[-1] == "Intercept"), None)
    # Without an intercept, the other terms must reach the outcome's level themselves.
    reach = WIDE * (unit if intercept else unit + abs(centre))
    priors, intercept_sd = {}, reach
    for slot in (slot for slot in slots if slot is not intercept):
        columns = np.reshape(slot.term.predictor if slot.varies else slot.term.data, (slot.term.data.shape[0], -1))
        spreads = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), 1)
        widths = reach / spreads if slot in free else np.ones(1)
        if slot.varies:
            priors[slot] = Distribution(
                "Normal", {"mu": 0, "sigma": Distribution("HalfNormal", {"sigma": widths.max()})}
            )
            continue
        intercept_sd += float(widths @ np.abs(columns.mean(axis=0)))
        if slot in free:
            sigma: Any = widths if slot.term.levels else widths[0]
            priors[slot] = Distribution("Normal", {"mu": 0, "sigma": sigma})
    if intercept:
        priors[intercept] = Distribution("Normal", {"mu": centre, "sigma": intercept_sd})
    return priors


def _pins_offset(slot: Slot, prior: Distribution, link: str) -> bool:
    """`log(exposure)` with a slope fixed at 1 defines what is estimated, and is no belief."""
    is_logged = link == "log" and slot.term.name.startswith("log(") and not slot.varies
    mu, sigma = (np.asarray(prior.arguments.get(name, np.nan)) for name in ("mu", "sigma"))
    return is_logged and bool(np.all((mu == 1) & (sigma <= OFFSET_SD)))


def _flatten(stated: Priors, path: Path = ()) -> Iterator[tuple[Path, str]]:
    for key, value in stated.items():
        yield from _flatten(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]


def _checked(slot: Slot, prior: Distribution) -> Distribution:
    """Bambi would silently drop the mean and the limits of a term such as 1|site."""
    nested = {name: value for name, value in prior.arguments.items() if isinstance(value, Distribution)}
    is_deeper = any(isinstance(each, Distribution) for value in nested.values() for each in value.arguments.values())
    is_centred = prior.name == "Normal" and prior.arguments == {"mu": 0, "sigma": nested.get("sigma")}
    if (slot.varies and is_centred and not is_deeper) or not (slot.varies or nested):
        return prior
    raise InputError(
        f"Check the prior of '{'.'.join(slot.key)}'. Terms such as 1|site, and no others, take "
        "Normal(0, HalfNormal(5)) or another prior for sigma in that place. They vary around 0, with no limits; "
        "state their mean as the prior of the term before the bar, such as `Intercept`."
    )


def _by_level(slot: Slot, own: dict[Path, str]) -> list[str]:
    levels = [] if slot.varies else [str(level) for level in getattr(slot.term, "levels", None) or []]
    stated = {normalise(".".join(path)): text for path, text in own.items()}
    if not levels or any(normalise(level) not in stated for level in levels):
        listed = ", ".join(levels) if levels == slot.levels else private(", ".join(levels), "its levels")
        wanted = f"one for each of {listed}, or " if levels else ""
        raise InputError(f"The prior of '{'.'.join(slot.key)}' must be {wanted}a single one such as Normal(0, 10).")
    return [stated[normalise(level)] for level in levels]


def _joined(key: str, by_level: list[Distribution]) -> Distribution:
    first, *others = by_level
    if any((other.name, other.arguments.keys()) != (first.name, first.arguments.keys()) for other in others):
        raise InputError(f"The priors of the levels of '{key}' must all be the same kind of distribution.")
    if not others:
        return first
    arguments: dict[str, Any] = {name: np.array([one.arguments[name] for one in by_level]) for name in first.arguments}
    return Distribution(first.name, arguments)


def _to_bambi(distribution: Distribution) -> bmb.Prior:
    arguments = {
        name: _to_bambi(value) if isinstance(value, Distribution) else value
        for name, value in distribution.arguments.items()
    }
    limits = {name: arguments.pop(name) for name in LIMITS if name in set(arguments) - {*PARAMETERS[distribution.name]}}
    if not limits:
        return bmb.Prior(distribution.name, auto_scale=False, **arguments)

    def truncated(name: str, dims: Any = None, **given: Any) -> Any:
        return pm.Truncated(name, getattr(pm, distribution.name).dist(**given), dims=dims, **limits)

    return bmb.Prior(distribution.name, auto_scale=False, dist=truncated, **arguments)
