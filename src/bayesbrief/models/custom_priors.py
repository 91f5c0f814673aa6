"""The analyst's priors, matched to the terms of a model and handed to Bambi."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import lgamma
from typing import Any

import bambi as bmb
import numpy as np
import pymc as pm
import pytensor.tensor as pt

from bayesbrief.config.distribution import LIMITS, PARAMETERS, Distribution, parse_distribution
from bayesbrief.config.user_model import Priors
from bayesbrief.errors import InputError, offer, private
from bayesbrief.models.custom_terms import Path, Slot
from bayesbrief.sources.reading import normalise


@dataclass(frozen=True)
class Prior:
    distribution: Distribution
    text: str


def stated_priors(stated: Priors, slots: list[Slot]) -> dict[Slot, Prior]:
    """Of the slots that have one."""
    given: dict[Slot, dict[Path, str]] = {slot: {} for slot in slots}
    for path, text in _flatten(stated):
        slot = next((slot for slot in slots if slot.is_called(path[: len(slot.path)])), None)
        if slot is None:
            key, choices = ".".join(path), [".".join(slot.key) for slot in slots]
            raise InputError(f"`priors` has '{key}', which the model lacks. {offer(key, choices, are_private=False)}")
        given[slot][path[len(slot.path) :]] = text

    priors = {}
    for slot, own in given.items():
        if own:
            texts = [own[()]] if () in own else _by_level(slot, own)
            joined = _joined(".".join(slot.key), [_checked(slot, parse_distribution(text)) for text in texts])
            priors[slot] = Prior(joined, ", ".join(texts))
    return priors


def missing_prior(slot: Slot) -> InputError:
    plain = "Normal(0, 10)" if slot.term or slot.is_level else "Gamma(2, 0.1)"
    example = "Normal(0, HalfNormal(5))" if slot.varies else plain
    nested = ": {".join(f'"{part}"' if "`" in part or "," in part else part for part in slot.key)
    return InputError(
        f"`priors` has nothing for '{'.'.join(slot.key)}', and a default prior would make the Bayes factor arbitrary. "
        f'State one, as in `{nested}: "{example}"{"}" * (len(slot.key) - 1)}`. Or remove `group` and `predictor`, to '
        "ask only which model predicts best."
    )


def in_words(priors: dict[Slot, Prior]) -> dict[str, tuple[str, str]]:
    """By PyMC variable: what it is, and its prior."""
    words = {}
    for slot, prior in priors.items():
        key = ".".join(slot.key)
        words[slot.variable] = key, prior.text
        if slot.varies:
            words[f"{slot.variable}_sigma"] = f"Spread of {key}", prior.text
            words[f"{slot.variable}_offset"] = key, "Normal(0, 1) × spread"
    return words


def for_bambi(priors: dict[Slot, Prior], thresholds: int) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for slot, prior in priors.items():
        *outer, name = slot.path
        is_ordered = slot.parameter == "threshold"
        converted = _in_order(prior.distribution, thresholds) if is_ordered else _to_bambi(prior.distribution)
        (nested.setdefault(outer[0], {}) if outer else nested)[name] = converted
    return nested


def _in_order(distribution: Distribution, count: int) -> bmb.Prior:
    """Independent draws, sorted. Bambi's own prior lacks the count! that makes their density integrate to 1."""
    if distribution.name != "Normal" or distribution.arguments.keys() != {"mu", "sigma"}:
        raise InputError("The prior of 'threshold' must be Normal, with no limits, such as Normal(0, 5).")

    def logp(value: Any, mu: Any, sigma: Any) -> Any:
        return pm.logp(pm.Normal.dist(mu, sigma), value) + lgamma(count + 1) / count

    def random(mu: np.ndarray, sigma: np.ndarray, rng: np.random.Generator, size: Any) -> np.ndarray:
        return np.sort(rng.normal(mu, sigma, size))

    def support_point(variable: Any, size: Any, mu: Any, sigma: Any) -> Any:
        return mu + pt.linspace(-2, 2, count)

    def thresholds(name: str, mu: np.ndarray, sigma: np.ndarray, dims: Any = None) -> Any:
        methods = {"logp": logp, "random": random, "support_point": support_point}
        return pm.CustomDist(name, mu, sigma, dims=dims, transform=pm.distributions.transforms.ordered, **methods)

    return bmb.Prior("Normal", auto_scale=False, dist=thresholds, **distribution.arguments)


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
